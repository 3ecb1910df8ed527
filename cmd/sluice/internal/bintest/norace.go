//go:build !race

package bintest

const raceFlag = "-race=false"
