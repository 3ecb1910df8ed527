package secrets

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"fmt"

	"sluice/modules/platform/internal/db"
	"sluice/modules/platform/postgres"
)

// MasterKeys unwrap the data keys.
type MasterKeys struct {
	Current []byte
	// Previous may be nil. A data key that only it opens is wrapped anew with Current.
	Previous []byte
	// OnRotate, if set, joins the transaction that does so.
	OnRotate func(*postgres.Tx)
}

type dataKey struct {
	id  uint16
	key []byte
}

// IsBound reports whether the database has been given a master key. It need not be migrated.
func IsBound(ctx context.Context, control *postgres.Control) (bound bool, err error) {
	err = control.Read(ctx, func(ctx context.Context, conn postgres.Conn) (err error) {
		bound, err = db.New(conn).DataKeyExists(ctx)
		return err
	})
	if postgres.IsSchemaGone(err) {
		return false, nil
	}
	return bound, err
}

// unwrapDataKeys returns the data keys, oldest first, and whether it moved them to the current master key.
func unwrapDataKeys(ctx context.Context, tx *postgres.Tx, master MasterKeys) (keys []dataKey, rotated bool, err error) {
	current, err := newWrapper(master.Current)
	if err != nil {
		return nil, false, err
	}
	first := make([]byte, KeySize)
	rand.Read(first)
	if err := db.New(tx).DataKeyInsertFirst(ctx, current.Seal(nil, nil, first, nil)); err != nil {
		return nil, false, err
	}
	rows, err := db.New(tx).DataKeyList(ctx)
	if err != nil {
		return nil, false, err
	}
	for _, row := range rows {
		key, err := current.Open(nil, nil, row.Wrapped, nil)
		if err != nil {
			if key, err = unwrapWith(master.Previous, row.Wrapped); err != nil {
				return nil, false, ErrWrongMasterKey
			}
			if err := db.New(tx).DataKeyRewrap(ctx, current.Seal(nil, nil, key, nil), row.ID); err != nil {
				return nil, false, err
			}
			rotated = true
		}
		keys = append(keys, dataKey{id: uint16(row.ID), key: key})
	}
	if rotated && master.OnRotate != nil {
		master.OnRotate(tx)
	}
	return keys, rotated, nil
}

// Opens reports whether either key is the one that a stored data key was wrapped with.
func (m MasterKeys) Opens(wrapped []byte) bool {
	_, current := unwrapWith(m.Current, wrapped)
	_, previous := unwrapWith(m.Previous, wrapped)
	return current == nil || previous == nil
}

func unwrapWith(masterKey, wrapped []byte) ([]byte, error) {
	wrapper, err := newWrapper(masterKey)
	if err != nil {
		return nil, err
	}
	return wrapper.Open(nil, nil, wrapped, nil)
}

func newWrapper(masterKey []byte) (cipher.AEAD, error) {
	if len(masterKey) != KeySize {
		return nil, fmt.Errorf("the master key has %d bytes, not %d", len(masterKey), KeySize)
	}
	return cipher.NewGCMWithRandomNonce(must(aes.NewCipher(masterKey)))
}
