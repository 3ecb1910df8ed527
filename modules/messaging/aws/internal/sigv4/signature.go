// Package sigv4 checks AWS Signature Version 4.
//
// It works in two steps, so that a caller can turn away an unknown key before it
// reads the body: [Parse] reads the signature's claims from the headers or the
// URL, and [Verifier.Verify] holds them against a secret and the body. The
// package does no I/O and reads no clock.
package sigv4

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const (
	algorithm  = "AWS4-HMAC-SHA256"
	terminator = "aws4_request"

	timeLayout = "20060102T150405Z"
	dateLength = len("20060102")

	maxSkew            = 15 * time.Minute
	maxExpirySeconds   = 7 * 24 * 60 * 60
	maxRegionLength    = 128
	maxSignedHeaders   = 100
	signatureParameter = "X-Amz-Signature"
)

// ErrUnsigned means that a request has no Version 4 signature at all. The text
// of every error in this package is safe to show to the client.
var ErrUnsigned = errors.New("the request must be signed with AWS Signature Version 4")

// Signature is what a request claims about itself. None of it is true until
// [Verifier.Verify] says so.
type Signature struct {
	AccessKey string
	Region    string
	Service   string

	scope         string // date/region/service/aws4_request
	timestamp     string // in timeLayout
	signedHeaders string
	digest        [sha256.Size]byte
	presigned     bool
}

// Parse reads a request's signature, and checks all that needs no secret: its
// form, its scope and its age.
func Parse(r *http.Request, now time.Time) (Signature, error) {
	if fields, ok := strings.CutPrefix(firstHeader(r, "Authorization"), algorithm); ok {
		return parseHeader(r, fields, now)
	}
	if strings.Contains(r.URL.RawQuery, "X-Amz-") {
		return parsePresigned(r, now)
	}
	return Signature{}, ErrUnsigned
}

// Scope returns the region and service that a request claims to be signed for, if any, and checks nothing.
func Scope(r *http.Request) (region, service string) {
	claim, _, signed := strings.Cut(cmp.Or(firstHeader(r, "Authorization"), r.URL.Query().Get("X-Amz-Credential")), "/"+terminator)
	if !signed {
		return "", ""
	}
	claim, service = cutLast(claim)
	_, region = cutLast(claim)
	return region, service
}

func parseHeader(r *http.Request, fields string, now time.Time) (Signature, error) {
	s := Signature{timestamp: headerTimestamp(r)}
	var credential, digest string
	for field := range strings.SplitSeq(fields, ",") {
		switch name, value, _ := strings.Cut(strings.TrimSpace(field), "="); name {
		case "Credential":
			credential = value
		case "SignedHeaders":
			s.signedHeaders = value
		case "Signature":
			digest = value
		}
	}
	err := s.complete(r, credential, digest, now, maxSkew)
	return s, err
}

func headerTimestamp(r *http.Request) string {
	if timestamp := firstHeader(r, "X-Amz-Date"); timestamp != "" {
		return timestamp
	}
	date := firstHeader(r, "Date")
	// botocore writes the zone as -0000, which HTTP's own formats do not allow.
	for _, layout := range [...]string{http.TimeFormat, time.RFC1123Z} {
		if at, err := time.Parse(layout, date); err == nil {
			return at.UTC().Format(timeLayout)
		}
	}
	return date
}

func parsePresigned(r *http.Request, now time.Time) (Signature, error) {
	query, err := url.ParseQuery(r.URL.RawQuery)
	switch {
	case !query.Has("X-Amz-Algorithm") && !query.Has(signatureParameter):
		return Signature{}, ErrUnsigned
	case err != nil:
		return Signature{}, errBadQuery
	case query.Get("X-Amz-Algorithm") != algorithm:
		return Signature{}, errors.New("X-Amz-Algorithm must be " + algorithm)
	}
	seconds, err := strconv.Atoi(query.Get("X-Amz-Expires"))
	if err != nil || seconds < 1 || seconds > maxExpirySeconds {
		return Signature{}, fmt.Errorf("X-Amz-Expires must be between 1 and %d seconds", maxExpirySeconds)
	}
	s := Signature{timestamp: query.Get("X-Amz-Date"), signedHeaders: query.Get("X-Amz-SignedHeaders"), presigned: true}
	err = s.complete(r, query.Get("X-Amz-Credential"), query.Get(signatureParameter), now, time.Duration(seconds)*time.Second)
	return s, err
}

// complete does the part of parsing that both places of a signature share.
func (s *Signature) complete(r *http.Request, credential, digest string, now time.Time, lifetime time.Duration) error {
	if len(digest) != hex.EncodedLen(sha256.Size) {
		return errBadDigest
	}
	if _, err := hex.Decode(s.digest[:], []byte(digest)); err != nil {
		return errBadDigest
	}
	if err := checkAge(s.timestamp, now, lifetime); err != nil {
		return err
	}
	if err := s.setCredential(credential); err != nil {
		return err
	}
	return checkSignedHeaders(r, s.signedHeaders)
}

var errBadDigest = errors.New("the signature must be 64 hexadecimal digits")

func checkAge(timestamp string, now time.Time, lifetime time.Duration) error {
	signedAt, err := time.Parse(timeLayout, timestamp)
	switch {
	case err != nil:
		return errors.New("X-Amz-Date must be given, in the form " + timeLayout)
	case now.After(signedAt.Add(lifetime)):
		return fmt.Errorf("signature expired: it was made at %s for %s, and it is now %s", timestamp, lifetime, now.UTC().Format(timeLayout))
	case signedAt.After(now.Add(maxSkew)):
		return fmt.Errorf("signature not yet current: it is dated %s, and it is now %s", timestamp, now.UTC().Format(timeLayout))
	}
	return nil
}

// setCredential reads key/date/region/service/aws4_request from its end, since an
// access key that the operator chose may hold a slash.
func (s *Signature) setCredential(credential string) error {
	rest, ok := strings.CutSuffix(credential, "/"+terminator)
	rest, s.Service = cutLast(rest)
	rest, s.Region = cutLast(rest)
	key, date := cutLast(rest)
	switch {
	case !ok || key == "" || s.Service == "" || !validRegion(s.Region):
		return errors.New("the credential must have the form key/date/region/service/" + terminator)
	case date != s.timestamp[:dateLength]:
		return errors.New("the credential's date must be that of X-Amz-Date")
	}
	s.AccessKey, s.scope = key, credential[len(key)+1:]
	return nil
}

func cutLast(path string) (rest, last string) {
	slash := strings.LastIndexByte(path, '/')
	return path[:max(slash, 0)], path[slash+1:]
}

// validRegion accepts any region that can stand in an ARN.
func validRegion(region string) bool {
	return region != "" && len(region) <= maxRegionLength &&
		!strings.ContainsFunc(region, func(c rune) bool { return c <= ' ' || c > '~' || c == ':' })
}

// checkSignedHeaders insists on the headers that say what a request does. Were
// X-Amz-Target left out, whoever holds a presigned URL could choose its action.
func checkSignedHeaders(r *http.Request, names string) error {
	if strings.Count(names, ";") >= maxSignedHeaders {
		return fmt.Errorf("at most %d headers may be signed", maxSignedHeaders)
	}
	var host, target bool
	previous := ""
	for name := range strings.SplitSeq(names, ";") {
		// Repeats would let a small request make a huge canonical one.
		if name <= previous || name != strings.ToLower(name) {
			return errors.New("SignedHeaders must list lower-case names in order, each once")
		}
		host, target, previous = host || name == "host", target || name == "x-amz-target", name
	}
	switch {
	case !host:
		return errors.New("the Host header must be signed")
	case !target && firstHeader(r, "X-Amz-Target") != "":
		return errors.New("the X-Amz-Target header must be signed")
	}
	return nil
}

// firstHeader is Header.Get for a name already in canonical form.
func firstHeader(r *http.Request, name string) string {
	if values := r.Header[name]; len(values) > 0 {
		return values[0]
	}
	return ""
}
