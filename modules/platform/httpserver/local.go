package httpserver

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// localSuffixes end names that nobody can register.
var localSuffixes = []string{".localhost", ".local", ".internal"}

// LocalOnly guards a server that asks for no credentials from the pages that its user's browser opens.
type LocalOnly struct {
	// PublicURL, if set, has one more host that the server answers to.
	PublicURL string
}

// refusal says why a request may not be served, and is empty if it may.
func (l *LocalOnly) refusal(r *http.Request, a area) string {
	switch {
	case l == nil:
		return ""
	case !l.answersTo(r.Host):
		// Another site can point its own name at this address, and would then be the same origin.
		return "This development server answers only to addresses and local names. For this host name, set SLUICE_PUBLIC_URL."
	case a != areaWeb && isFromAnotherSite(r, a):
		return "A page on another site may not call this development server."
	}
	return ""
}

func (l *LocalOnly) answersTo(hostPort string) bool {
	host := strings.ToLower((&url.URL{Host: hostPort}).Hostname())
	if _, err := netip.ParseAddr(host); err == nil || !strings.Contains(host, ".") {
		return true
	}
	for _, suffix := range localSuffixes {
		if strings.HasSuffix(host, suffix) {
			return true
		}
	}
	public, err := url.Parse(l.PublicURL)
	return err == nil && strings.EqualFold(public.Hostname(), host)
}

// isFromAnotherSite holds a GET to the rules of a POST, since in the Query protocol it changes things too.
func isFromAnotherSite(r *http.Request, a area) bool {
	// Over plain HTTP to any host but localhost, a browser does not say where a GET is from.
	if a == areaSQS && r.Method != http.MethodPost && r.Header.Get("Sec-Fetch-Site") == "" && strings.HasPrefix(r.UserAgent(), "Mozilla/") {
		return true
	}
	return new(http.CrossOriginProtection).Check(&http.Request{Method: http.MethodPost, Host: r.Host, URL: r.URL, Header: r.Header}) != nil
}
