// Package migrations embeds the goose migrations: control/ for the shared
// tables, and tenant/ for each tenant's schema.
package migrations

import "embed"

// FS holds the folders control and tenant.
//
//go:embed control/*.sql tenant/*.sql
var FS embed.FS
