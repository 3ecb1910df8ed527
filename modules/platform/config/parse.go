package config

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/jackc/pgx/v5/pgxpool"

	"sluice/modules/platform/telemetry"
)

const (
	minPoolSize = 4
	maxPoolSize = 10_000
)

func parseText(value string) (string, error) { return value, nil }

// parseToken takes a word that can travel in a header or a label.
func parseToken(value string) (string, error) {
	if !utf8.ValidString(value) || strings.TrimSpace(value) != value || strings.ContainsFunc(value, unicode.IsControl) {
		return "", errors.New("must be one line of UTF-8 with no space around it")
	}
	return value, nil
}

func parseSwitch(value string) (bool, error) {
	switch strings.ToLower(value) {
	case "1", "t", "true", "on", "yes":
		return true, nil
	case "0", "f", "false", "off", "no":
		return false, nil
	}
	return false, fmt.Errorf("%q is neither true nor false", value)
}

// cutPassword matches a URL whose password has a bare /, ? or #. It may well parse,
// and the password's halves would then be quoted in errors as a port and a path.
var cutPassword = regexp.MustCompile(`^\w+://[^/?#:]*:[^/?#]*[/?#][^=]*@`)

var errCutPassword = errors.New("has an @ past its host: in a password or a name, write / ? # @ as %2F %3F %23 %40")

func parseDatabaseURL(value string) (string, error) {
	if cutPassword.MatchString(value) {
		return "", errCutPassword
	}
	// pgx's own error quotes the URL, and cannot hide a password in a malformed one.
	if _, err := pgxpool.ParseConfig(value); err != nil {
		if missing, ok := errors.AsType[*os.PathError](err); ok {
			return "", missing
		}
		return "", errors.New("not a PostgreSQL connection string such as postgres://user:password@host:5432/database")
	}
	return value, nil
}

func numberFrom(least, most int) func(string) (int, error) {
	return func(value string) (int, error) {
		number, err := strconv.Atoi(value)
		if err != nil || number < least || number > most {
			return 0, fmt.Errorf("%q is not a number from %d to %d", value, least, most)
		}
		return number, nil
	}
}

func parseInterval(value string) (time.Duration, error) {
	interval, err := time.ParseDuration(value)
	if err != nil || interval < 0 {
		return 0, errors.New("must be a duration such as 2s or 500ms, or 0")
	}
	return interval, nil
}

func parseTimeout(value string) (time.Duration, error) {
	timeout, err := time.ParseDuration(value)
	if err != nil || timeout <= 0 {
		return 0, errors.New("must be a duration such as 2s or 500ms")
	}
	return timeout, nil
}

func parseFolder(value string) (string, error) {
	// No shell reads a .env file, so the tilde is still there.
	if rest, ok := strings.CutPrefix(value, "~/"); ok {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		value = filepath.Join(home, rest)
	}
	if info, err := os.Stat(value); err == nil && !info.IsDir() {
		return "", fmt.Errorf("%q is not a folder", value)
	}
	return filepath.Abs(value)
}

func parseAddr(value string) (string, error) {
	_, port, err := net.SplitHostPort(value)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	if err != nil {
		return "", fmt.Errorf("%q is not a host:port such as 127.0.0.1:9324", value)
	}
	return value, nil
}

func parseLoopbackAddr(value string) (string, error) {
	if addr, err := netip.ParseAddrPort(strings.Replace(value, "localhost:", "127.0.0.1:", 1)); err == nil && addr.Addr().IsLoopback() {
		return addr.String(), nil
	}
	return "", fmt.Errorf("%q is not a loopback host:port such as 127.0.0.1:6060", value)
}

// parseHTTPURL does not quote the value, which may hold a password or a key.
func parseHTTPURL(value string) (string, error) {
	if u, err := url.Parse(value); err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" {
		return "", errors.New("must be an http:// or https:// URL")
	}
	return value, nil
}

func parseBaseURL(value string) (string, error) {
	if strings.ContainsAny(value, "?#@") {
		return "", errors.New("must have no user, query or fragment")
	}
	value, err := parseHTTPURL(value)
	return strings.TrimRight(value, "/"), err
}

// parseProxyURL does not quote the value, which may hold a password.
func parseProxyURL(value string) (*url.URL, error) {
	if cutPassword.MatchString(value) {
		return nil, errCutPassword
	}
	if u, err := url.Parse(value); err == nil && u.Hostname() != "" {
		switch u.Scheme {
		case "http", "https", "socks5", "socks5h":
			return u, nil
		}
	}
	return nil, errors.New("must be a URL such as http://host:3128 or socks5://user:password@host:1080")
}

// parseNetwork takes a CIDR, or one address.
func parseNetwork(value string) (netip.Prefix, error) {
	if addr, err := netip.ParseAddr(value); err == nil {
		return addr.Prefix(addr.BitLen())
	}
	prefix, err := netip.ParsePrefix(value)
	if err != nil {
		return prefix, fmt.Errorf("%q is not a CIDR such as 10.0.0.0/8", value)
	}
	return prefix.Masked(), nil
}

func parseLogFormat(value string) (telemetry.LogFormat, error) {
	switch strings.ToLower(value) {
	case "json":
		return telemetry.LogJSON, nil
	case "tint", "text":
		return telemetry.LogTint, nil
	}
	return "", fmt.Errorf("%q is neither json nor tint", value)
}

func parseLogLevel(value string) (level slog.Level, err error) {
	if level.UnmarshalText([]byte(value)) != nil {
		return 0, fmt.Errorf("%q is not debug, info, warn or error", value)
	}
	return level, nil
}

// listOf parses comma-separated items.
func listOf[T any](parse func(string) (T, error)) func(string) ([]T, error) {
	return func(value string) ([]T, error) {
		var items []T
		for field := range strings.SplitSeq(value, ",") {
			if field = strings.TrimSpace(field); field == "" {
				continue
			}
			item, err := parse(field)
			if err != nil {
				return nil, err
			}
			items = append(items, item)
		}
		return items, nil
	}
}
