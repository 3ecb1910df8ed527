package telegramtest

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"math/big"
	"time"

	"github.com/gotd/td/crypto/srp"
	"github.com/gotd/td/exchange"
	"github.com/gotd/td/tg"
	"github.com/gotd/td/tgerr"
)

func self() *tg.User {
	return &tg.User{Self: true, ID: UserID, AccessHash: accessHash(UserID), FirstName: "Vera", LastName: "Orlova", Username: "vera_reads"}
}

// Scan accepts the QR codes that have been shown.
func (s *Server) Scan() {
	s.eachKey(func(key *authKey) { key.scanned = key.shownQR })
}

// ScanByItself has each QR code accepted once it has been shown.
func (s *Server) ScanByItself() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.autoScan = true
}

// Revoke ends every login, as the user can under Settings, Devices.
func (s *Server) Revoke() {
	s.eachKey(func(key *authKey) { key.signedIn = false })
}

// Logins counts the live logins.
func (s *Server) Logins() (count int) {
	s.eachKey(func(key *authKey) {
		if key.signedIn {
			count++
		}
	})
	return count
}

func (s *Server) eachKey(visit func(*authKey)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, key := range s.keys {
		visit(key)
	}
}

// admit ends a sign-in's first factor.
func (s *Server) admit() (tg.AuthAuthorizationClass, error) {
	if s.caller.needsPassword = s.password != nil; s.caller.needsPassword {
		return nil, tgerr.New(401, "SESSION_PASSWORD_NEEDED")
	}
	s.caller.signedIn = true
	return &tg.AuthAuthorization{User: self()}, nil
}

func (s *Server) addSignIn() {
	errAPIID, movedToken := tgerr.New(400, "API_ID_INVALID"), []byte("moved")
	s.methods.OnAuthSendCode(func(_ context.Context, r *tg.AuthSendCodeRequest) (tg.AuthSentCodeClass, error) {
		switch {
		case r.APIID != APIID || r.APIHash != APIHash:
			return nil, errAPIID
		case r.PhoneNumber != Phone:
			return nil, tgerr.New(400, "PHONE_NUMBER_INVALID")
		case s.caller.dc != homeDC:
			return nil, tgerr.New(303, "PHONE_MIGRATE_4")
		}
		s.caller.hasCode = true
		return &tg.AuthSentCode{Type: &tg.AuthSentCodeTypeApp{Length: len(Code)}, PhoneCodeHash: "code-hash"}, nil
	})
	s.methods.OnAuthSignIn(func(_ context.Context, r *tg.AuthSignInRequest) (tg.AuthAuthorizationClass, error) {
		switch {
		case !s.caller.hasCode || r.PhoneCodeHash != "code-hash" || r.PhoneNumber != Phone: // a code is bound to the key that asked for it
			return nil, tgerr.New(400, "PHONE_CODE_EXPIRED")
		case r.PhoneCode != Code:
			return nil, tgerr.New(400, "PHONE_CODE_INVALID")
		}
		s.caller.hasCode = false
		return s.admit()
	})
	s.methods.OnAuthExportLoginToken(func(_ context.Context, r *tg.AuthExportLoginTokenRequest) (tg.AuthLoginTokenClass, error) {
		switch {
		case r.APIID != APIID || r.APIHash != APIHash:
			return nil, errAPIID
		case s.caller.scanned:
			return &tg.AuthLoginTokenMigrateTo{DCID: homeDC, Token: movedToken}, nil
		}
		s.caller.shownQR, s.caller.scanned = true, s.autoScan
		return &tg.AuthLoginToken{Token: []byte(rand.Text()), Expires: int(time.Now().Unix()) + 30}, nil
	})
	s.methods.OnAuthImportLoginToken(func(_ context.Context, token []byte) (tg.AuthLoginTokenClass, error) {
		if s.caller.dc != homeDC || !bytes.Equal(token, movedToken) {
			return nil, tgerr.New(400, "AUTH_TOKEN_INVALID")
		}
		authorization, err := s.admit()
		return &tg.AuthLoginTokenSuccess{Authorization: authorization}, err
	})
	s.methods.OnAccountGetPassword(func(context.Context) (*tg.AccountPassword, error) { return s.password.challenge(), nil })
	s.methods.OnAuthCheckPassword(func(_ context.Context, given tg.InputCheckPasswordSRPClass) (tg.AuthAuthorizationClass, error) {
		if proof, ok := given.(*tg.InputCheckPasswordSRP); !ok || !s.caller.needsPassword || !s.password.accepts(proof) {
			return nil, tgerr.New(400, "PASSWORD_HASH_INVALID")
		}
		s.caller.signedIn, s.caller.needsPassword = true, false
		return &tg.AuthAuthorization{User: self()}, nil
	})
	s.methods.OnAuthLogOut(func(context.Context) (*tg.AuthLoggedOut, error) {
		s.caller.signedIn = false
		return &tg.AuthLoggedOut{}, nil
	})
	s.methods.OnUsersGetUsers(func(context.Context, []tg.InputUserClass) ([]tg.UserClass, error) { return []tg.UserClass{self()}, nil })
}

// password is the server's side of SRP: it knows the verifier v, and not the password.
type password struct {
	algo       srp.Input
	p, v, b, g *big.Int
}

// SetPassword turns on two-step verification, with the hint "the usual".
func (s *Server) SetPassword(text string) error {
	prime, err := exchange.TestServerRNG{}.DhPrime()
	if err != nil {
		return err
	}
	algo := srp.Input{Salt1: []byte("first"), Salt2: []byte("second"), G: 3, P: prime.Bytes()}
	verifier, salt, err := srp.NewSRP(rand.Reader).NewHash([]byte(text), algo)
	algo.Salt1 = salt
	s.mu.Lock()
	defer s.mu.Unlock()
	s.password = &password{algo: algo, p: prime, g: big.NewInt(3), v: number(verifier), b: number([]byte(rand.Text()))}
	return err
}

// public is B = k·v + g^b.
func (w *password) public() []byte {
	kv := new(big.Int).Mul(number(digest(w.algo.P, padded(w.g))), w.v)
	return padded(kv.Mod(kv.Add(kv, new(big.Int).Exp(w.g, w.b, w.p)), w.p))
}

func (w *password) challenge() *tg.AccountPassword {
	return &tg.AccountPassword{
		HasPassword: true, Hint: "the usual", SRPID: 1, SRPB: w.public(), CurrentAlgo: new(tg.PasswordKdfAlgoSHA256SHA256PBKDF2HMACSHA512iter100000SHA256ModPow(w.algo)),
		NewAlgo: &tg.PasswordKdfAlgoUnknown{}, NewSecureAlgo: &tg.SecurePasswordKdfAlgoUnknown{},
	}
}

// accepts checks the proof against the shared secret (A·v^u)^b.
func (w *password) accepts(proof *tg.InputCheckPasswordSRP) bool {
	secret := new(big.Int).Exp(w.v, number(digest(proof.A, w.public())), w.p)
	secret.Exp(secret.Mul(secret, number(proof.A)), w.b, w.p)
	group := digest(w.algo.P)
	subtle.XORBytes(group, group, digest(padded(w.g)))
	return bytes.Equal(proof.M1, digest(group, digest(w.algo.Salt1), digest(w.algo.Salt2), proof.A, w.public(), digest(padded(secret))))
}

func number(raw []byte) *big.Int { return new(big.Int).SetBytes(raw) }

func padded(n *big.Int) []byte { return n.FillBytes(make([]byte, 256)) }

func digest(parts ...[]byte) []byte {
	sum := sha256.Sum256(bytes.Join(parts, nil))
	return sum[:]
}
