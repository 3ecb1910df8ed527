package config

import (
	"crypto/rsa"
	"crypto/x509"
	"encoding/hex"
	"encoding/pem"
	"errors"
	"net/netip"
	"os"
	"strconv"
	"strings"
)

func parseAPIHash(value string) (string, error) {
	if raw, err := hex.DecodeString(value); err != nil || len(raw) != 16 {
		return "", errors.New("must be 32 hexadecimal digits, from my.telegram.org")
	}
	return value, nil
}

func parseDataCentres(value string) (map[int]netip.AddrPort, error) {
	centres := map[int]netip.AddrPort{}
	for entry := range strings.SplitSeq(value, ",") {
		number, address, _ := strings.Cut(strings.TrimSpace(entry), "=")
		id, err := strconv.Atoi(number)
		if err == nil {
			centres[id], err = netip.ParseAddrPort(address)
		}
		if err != nil || id <= 0 {
			return nil, errors.New("must be a list such as 2=127.0.0.1:4430,4=127.0.0.1:4431")
		}
	}
	return centres, nil
}

func readRSAKey(path string) (*rsa.PublicKey, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	block, _ := pem.Decode(text)
	if block == nil || block.Type != "RSA PUBLIC KEY" {
		return nil, errors.New("must be a PEM file with an RSA PUBLIC KEY")
	}
	return x509.ParsePKCS1PublicKey(block.Bytes)
}
