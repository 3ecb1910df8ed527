package transfer

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// checksums is the member that has a checksum for each one before it.
const checksums = "checksums"

// checksum is the SHA-256 of a value's tokens, and not of its text, so a file may pass through a program that spaces or escapes JSON otherwise.
type checksum struct {
	hash    hash.Hash
	decoder jsontext.Decoder
	scratch []byte
}

func newChecksum() *checksum { return &checksum{hash: sha256.New()} }

func (c *checksum) addToken(token jsontext.Token) {
	var text string
	switch token.Kind() {
	case '"':
		text = token.String()
	case '0':
		if text = token.String(); strings.ContainsAny(text, ".eE") { // a whole number keeps every digit
			number, _ := strconv.ParseFloat(text, 64) // infinite if it is too large
			text = strconv.FormatFloat(number, 'f', -1, 64)
		}
	default:
	}
	c.scratch = append(binary.AppendUvarint(append(c.scratch[:0], byte(token.Kind())), uint64(len(text))), text...)
	c.hash.Write(c.scratch)
}

// addValue takes valid JSON.
func (c *checksum) addValue(value []byte) {
	c.decoder.Reset(bytes.NewBuffer(value), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for token, err := c.decoder.ReadToken(); err == nil; token, err = c.decoder.ReadToken() {
		c.addToken(token)
	}
}

// finish returns the sum, and begins another.
func (c *checksum) finish() string {
	defer c.hash.Reset()
	return hex.EncodeToString(c.hash.Sum(nil))
}
