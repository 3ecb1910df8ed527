package sigv4

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"net/http"
	"strings"
	"sync"

	"github.com/maypok86/otter/v2"

	"sluice/modules/platform/memo"
)

// cachedKeys bounds the signing keys kept: one for each secret, region and day in use.
const cachedKeys = 10_000

// ErrMismatch means that a request was signed with another secret, or changed since.
var ErrMismatch = errors.New("the signature does not match the request: check the secret key, and that nothing on the way changes the Host header or the body")

// Verifier checks signatures. It is safe for concurrent use.
type Verifier struct {
	// Deriving a signing key costs more than all the rest of a check. Each
	// value is a pool of signers for one key.
	keys memo.Cache[keyID, *sync.Pool]
}

// keyID holds the secret and not the access key, so a replaced secret is never served from the cache.
type keyID struct{ secret, scope string }

// signer is a keyed HMAC with room to build its input.
type signer struct {
	mac     hash.Hash
	scratch [1024]byte
}

// NewVerifier returns a Verifier with an empty cache.
func NewVerifier() *Verifier {
	return &Verifier{keys: otter.Must(&otter.Options[keyID, *sync.Pool]{MaximumSize: cachedKeys})}
}

// Verify reports whether s is the signature of r and its body under secret.
func (v *Verifier) Verify(r *http.Request, s *Signature, secret string, body []byte) error {
	signers, cached := v.keys.GetIfPresent(keyID{secret, s.scope})
	if !cached {
		key := signingKey(secret, s.scope)
		signers = &sync.Pool{New: func() any { return &signer{mac: hmac.New(sha256.New, key)} }}
	}
	signer, _ := signers.Get().(*signer)
	defer signers.Put(signer)

	digest, err := signer.sign(r, s, body)
	if err != nil {
		return err
	}
	if !hmac.Equal(digest, s.digest[:]) {
		return ErrMismatch
	}
	if !cached {
		// Only now, or forged scopes could push real ones out.
		v.keys.Set(keyID{secret, strings.Clone(s.scope)}, signers)
	}
	return nil
}

func signingKey(secret, scope string) []byte {
	key := []byte("AWS4" + secret)
	for part := range strings.SplitSeq(scope, "/") {
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(part))
		key = mac.Sum(nil)
	}
	return key
}

// sign returns the right signature, in memory that the next call reuses.
func (g *signer) sign(r *http.Request, s *Signature, body []byte) ([]byte, error) {
	text, err := appendCanonicalRequest(g.scratch[:0], r, s, body)
	if err != nil {
		return nil, err
	}
	requestHash := sha256.Sum256(text)

	text = append(text[:0], algorithm+"\n"...)
	text = append(append(text, s.timestamp...), '\n')
	text = append(append(text, s.scope...), '\n')
	text = hex.AppendEncode(text, requestHash[:])

	g.mac.Reset()
	g.mac.Write(text)
	return g.mac.Sum(text[:0]), nil
}
