package config

import (
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const masterKeySize = 32

// MasterKeyPath is the file that holds the generated master key.
func (c *Config) MasterKeyPath() string { return filepath.Join(c.DataDir, "master.key") }

// LoadMasterKey returns the operator's key, or else the one in the data folder,
// which it generates if there is none.
func (c *Config) LoadMasterKey() ([]byte, error) {
	if c.MasterKey != nil {
		return c.MasterKey, nil
	}
	path := c.MasterKeyPath()
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = generateMasterKey(path); err == nil {
			content, err = os.ReadFile(path)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("SLUICE_MASTER_KEY is not set, and the data folder (SLUICE_DATA_DIR) cannot keep one: %w", err)
	}
	key, err := parseMasterKey(string(content))
	if err != nil {
		return nil, fmt.Errorf("the master key in %s %w", path, err)
	}
	return key, nil
}

// generateMasterKey links a finished file into place. Unlike a rename, a link
// never replaces, so processes that race all end up with the winner's key.
func generateMasterKey(path string) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(dir, ".master.key-") // mode 0600
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())

	key := make([]byte, masterKeySize)
	rand.Read(key)
	_, err = draft.WriteString(base64.StdEncoding.EncodeToString(key) + "\n")
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Link(draft.Name(), path); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

func parseMasterKey(value string) ([]byte, error) {
	key, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.TrimSpace(value), "="))
	if err != nil || len(key) != masterKeySize {
		return nil, errors.New(`must be 32 bytes in base64, as "openssl rand -base64 32" prints`)
	}
	return key, nil
}
