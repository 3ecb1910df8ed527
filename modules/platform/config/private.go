package config

import (
	"errors"
	"io"
	"os"
	"path/filepath"
)

// WritePrivate replaces the file at path, all at once and durably, with one of mode 0600.
func WritePrivate(path, content string) error { return writePrivate(path, content, os.Rename) }

// StreamPrivate is [WritePrivate] for content of any size. If write fails, the file stays as it was.
func StreamPrivate(path string, write func(io.Writer) error) error {
	return placePrivate(path, write, os.Rename)
}

func writePrivate(path, content string, place func(from, to string) error) error {
	return placePrivate(path, func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	}, place)
}

// placePrivate has place put a finished file at path, and makes that durable.
func placePrivate(path string, write func(io.Writer) error, place func(from, to string) error) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(dir, "."+filepath.Base(path)+"-") // mode 0600
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())

	if err := errors.Join(write(draft), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := place(draft.Name(), path); err != nil {
		return err
	}
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
