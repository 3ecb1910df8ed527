package main

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// importFiles are the files behind the command's argument, which are opened one after another.
type importFiles struct {
	paths []string
	// size is their sum, or 0 for a pipe.
	size    int64
	current *os.File
}

// findImportFiles takes a file, - or the folder of an export.
func findImportFiles(path string) (*importFiles, error) {
	files := &importFiles{paths: []string{path}}
	if path == "-" {
		return files, nil
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		if files.paths = exportFiles(path); len(files.paths) == 0 {
			return nil, fmt.Errorf("%s: the folder holds neither result.json nor messages.html", path)
		}
	}
	for _, path := range files.paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		files.size += info.Size()
	}
	return files, nil
}

func exportFiles(folder string) (paths []string) {
	for _, pattern := range []string{"result.json", "messages*.html", "chats/*/messages*.html"} {
		if len(paths) == 0 {
			paths, _ = fs.Glob(os.DirFS(folder), pattern) // the patterns are well formed
		}
	}
	slices.SortFunc(paths, func(a, b string) int { // messages10 comes after messages9
		return cmp.Or(strings.Compare(filepath.Dir(a), filepath.Dir(b)), len(a)-len(b), strings.Compare(a, b))
	})
	for i := range paths {
		paths[i] = filepath.Join(folder, paths[i])
	}
	return paths
}

// next returns io.EOF after the last.
func (f *importFiles) next() (_ *os.File, err error) {
	if len(f.paths) == 0 {
		return nil, io.EOF
	}
	f.close()
	if f.current = os.Stdin; f.paths[0] != "-" {
		f.current, err = os.Open(f.paths[0])
	}
	f.paths = f.paths[1:]
	return f.current, err
}

func (f *importFiles) close() { _ = f.current.Close() } // it was only read, and may be nil
