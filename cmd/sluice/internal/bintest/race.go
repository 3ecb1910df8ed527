//go:build race

package bintest

// raceFlag builds the binary as the tests were built.
const raceFlag = "-race=true"
