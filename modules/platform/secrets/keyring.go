// Package secrets encrypts what Sluice stores, with AES-256-GCM.
//
// The master key only wraps data keys, which live in the database. Each process
// seals with a subkey of the newest data key and a random salt, so its nonces
// can be a counter: no volume of messages can make one repeat. A ciphertext is
//
//	format (1) | data key id (2) | salt (16) | counter (8) | sealed bytes | tag (16)
package secrets

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"sluice/modules/platform/postgres"
)

// KeySize is the length of the master key, and of derived keys.
const KeySize = 32

const (
	format     = 1
	saltSize   = 16
	prefixSize = 1 + 2 + saltSize
	headerSize = prefixSize + 8
	nonceSize  = 12 // the header's last bytes: the end of the salt, and the counter
	tagSize    = 16
)

var (
	// ErrWrongMasterKey means that the database was set up with another master key.
	ErrWrongMasterKey = errors.New("the master key does not match the database")
	// ErrUnreadable means that a ciphertext is damaged, or was sealed for another binding.
	ErrUnreadable = errors.New("the ciphertext cannot be opened")
)

type prefix [prefixSize]byte

// Keyring seals and opens values. It is safe for concurrent use.
type Keyring struct {
	dataKeys map[uint16][]byte
	root     []byte // the first data key
	rotated  bool
	prefix   prefix
	sealer   cipher.AEAD
	counter  atomic.Uint64
	openers  sync.Map // prefix → cipher.AEAD
}

// Load reads the data keys, making the first one on an empty database.
func Load(ctx context.Context, control *postgres.Control, master MasterKeys) (*Keyring, error) {
	k := &Keyring{dataKeys: map[uint16][]byte{}, prefix: prefix{format}}
	var keys []dataKey
	err := control.Write(ctx, func(ctx context.Context, tx *postgres.Tx) (err error) {
		keys, k.rotated, err = unwrapDataKeys(ctx, tx, master)
		return err
	})
	if errors.Is(err, ErrWrongMasterKey) {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("read the data keys: %w", err)
	}

	k.root = keys[0].key
	for _, data := range keys {
		k.dataKeys[data.id] = data.key
		binary.BigEndian.PutUint16(k.prefix[1:], data.id)
	}
	rand.Read(k.prefix[3:])
	k.sealer, _ = k.subkey(k.prefix)
	return k, nil
}

// Rotated reports whether [Load] moved the database from the previous master key to the current one.
func (k *Keyring) Rotated() bool { return k.rotated }

// Seal encrypts plaintext. The binding is not stored: it names the value's
// place, such as its row's id, so that a ciphertext copied elsewhere does not open.
func (k *Keyring) Seal(plaintext, binding []byte) []byte {
	sealed := make([]byte, 0, headerSize+len(plaintext)+tagSize)
	sealed = binary.BigEndian.AppendUint64(append(sealed, k.prefix[:]...), k.counter.Add(1))
	return k.sealer.Seal(sealed, sealed[headerSize-nonceSize:], plaintext, binding)
}

// Open decrypts what any node sealed with the same binding.
func (k *Keyring) Open(sealed, binding []byte) ([]byte, error) {
	if len(sealed) < headerSize+tagSize || sealed[0] != format {
		return nil, ErrUnreadable
	}
	opener, ok := k.subkey(prefix(sealed))
	if !ok {
		return nil, ErrUnreadable
	}
	plaintext, err := opener.Open(nil, sealed[headerSize-nonceSize:headerSize], sealed[headerSize:], binding)
	if err != nil {
		return nil, ErrUnreadable
	}
	return plaintext, nil
}

// Derive returns a key for one purpose, such as signing sessions. It is the same on every node.
func (k *Keyring) Derive(purpose string) []byte {
	return must(hkdf.Key(sha256.New, k.root, nil, "sluice derive "+purpose, KeySize))
}

func (k *Keyring) subkey(p prefix) (cipher.AEAD, bool) {
	if p == k.prefix && k.sealer != nil {
		return k.sealer, true
	}
	if known, ok := k.openers.Load(p); ok {
		return known.(cipher.AEAD), true
	}
	dataKey, ok := k.dataKeys[binary.BigEndian.Uint16(p[1:])]
	if !ok {
		return nil, false
	}
	key := must(hkdf.Key(sha256.New, dataKey, append([]byte(nil), p[3:]...), "sluice seal", KeySize))
	aead := must(cipher.NewGCM(must(aes.NewCipher(key))))
	k.openers.Store(p, aead)
	return aead, true
}

// must is for calls that fail only on a wrong key size, which is fixed here.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
