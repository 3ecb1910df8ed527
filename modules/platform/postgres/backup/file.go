// Package backup copies a database to a file and back, with pg_dump and pg_restore.
//
// The file is pg_dump's custom archive, which pg_restore reads as it stands, and then a trailer:
//
//	archive | manifest (JSON) | its length (4) | its SHA-256 (32) | magic
//
// The manifest holds the archive's checksum, so a file is known to be whole before any of it is restored.
package backup

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"time"
)

const (
	magic        = "\nSLUICE-BACKUP-1\n"
	archiveMagic = "PGDMP"
	footerSize   = int64(4 + sha256.Size + len(magic))
	maxManifest  = 1 << 20
)

var (
	errNoBackup = errors.New(`this is not a file that "sluice backup" wrote`)
	errCut      = errors.New(`the file does not end as a backup does: it was cut short or added to. If pg_dump itself wrote it, restore it with pg_restore`)
	errAltered  = errors.New("the file was altered or damaged: it does not match its checksum")
)

// Manifest describes a backup.
type Manifest struct {
	TakenAt time.Time `json:"takenAt"`
	Tenants int       `json:"tenants"`
	// ControlVersion and TenantVersion are those of the latest migrations in it.
	ControlVersion int64 `json:"controlVersion"`
	TenantVersion  int64 `json:"tenantVersion"`
	// ServerMajor and DumpMajor are the versions of PostgreSQL and of pg_dump.
	ServerMajor int `json:"serverMajor"`
	DumpMajor   int `json:"dumpMajor"`
	// WrappedKey is a data key as it is stored. Only the backup's master key opens it.
	WrappedKey []byte `json:"wrappedKey"`
	// Roles have been granted something, and so must exist where it is restored.
	Roles  []string `json:"roles"`
	SHA256 []byte   `json:"sha256"`
}

func (m Manifest) writeTrailer(w io.Writer) error {
	encoded, err := json.Marshal(m)
	if err != nil {
		return err
	}
	sum := sha256.Sum256(encoded)
	_, err = w.Write(slices.Concat(encoded, binary.BigEndian.AppendUint32(nil, uint32(len(encoded))), sum[:], []byte(magic)))
	return err
}

// File is an open backup.
type File struct {
	Manifest
	io.Closer

	archive *io.SectionReader
}

// Open reads a backup's manifest.
func Open(path string) (*File, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("a backup is read twice, so it must be an ordinary file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	f := &File{Closer: file}
	size, err := file.Seek(0, io.SeekEnd)
	if err == nil {
		err = f.readTrailer(file, size)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return f, nil
}

func (f *File) readTrailer(file io.ReaderAt, size int64) error {
	footer := make([]byte, footerSize)
	if _, err := file.ReadAt(footer, max(size-footerSize, 0)); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if !bytes.HasSuffix(footer, []byte(magic)) {
		head := make([]byte, len(archiveMagic))
		if read, _ := file.ReadAt(head, 0); string(head[:read]) == archiveMagic[:read] { // an empty file was cut too
			return errCut
		}
		return errNoBackup
	}
	length := int64(binary.BigEndian.Uint32(footer))
	if length > min(maxManifest, size-footerSize) {
		return errAltered
	}
	encoded := make([]byte, length)
	f.archive = io.NewSectionReader(file, 0, size-footerSize-length)
	if _, err := file.ReadAt(encoded, f.Size()); err != nil {
		return err
	}
	if sha256.Sum256(encoded) != [sha256.Size]byte(footer[4:]) {
		return errAltered
	}
	return json.Unmarshal(encoded, &f.Manifest)
}

// Size is the number of bytes that [File.Verify] and [File.Restore] each report to their progress.
func (f *File) Size() int64 { return f.archive.Size() }

func (f *File) read(progress io.Writer) io.Reader {
	return io.TeeReader(io.NewSectionReader(f.archive, 0, f.Size()), progress)
}

// Verify reads the archive through, and checks it.
func (f *File) Verify(progress io.Writer) error {
	sum := sha256.New()
	if _, err := io.Copy(sum, f.read(progress)); err != nil {
		return err
	}
	if !bytes.Equal(sum.Sum(nil), f.SHA256) {
		return errAltered
	}
	return nil
}
