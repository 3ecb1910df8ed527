package identity

// Key is an access key with its secret. It is shared through a cache, and must not be changed.
type Key struct {
	AccessKey string
	Secret    string
	Tenant    *Tenant
}
