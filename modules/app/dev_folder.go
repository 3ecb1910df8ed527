package app

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"sluice/migrations"
	"sluice/modules/platform/config"
	"sluice/modules/platform/filelock"
	"sluice/modules/platform/postgres/embedded"
)

const (
	// devFile marks a folder, and devParameter a running cluster, as a development server's.
	devFile      = "dev"
	devParameter = "sluice.dev"

	throwawayPrefix = "sluice-dev-"
)

var errDevData = errors.New(`the data of "sluice dev", which a real server does not open`)

// devCluster is the smallest PostgreSQL that runs well.
var devCluster = []string{devParameter + "=on", "shared_buffers=8MB", "wal_buffers=512kB", "max_connections=30", "min_wal_size=32MB", "max_wal_size=256MB"}

func isDevFolder(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, devFile))
	return err == nil
}

func markDevFolder(dir string) error {
	return config.WritePrivate(filepath.Join(dir, devFile), "This folder belongs to \"sluice dev\".\n")
}

// prepareDevFolder chooses the data folder, and marks it before it holds anything.
func (a *App) prepareDevFolder(ctx context.Context) (err error) {
	if a.config.DataDir = a.dev.Keep; a.dev.Keep != "" {
		if isDevFolder(a.dev.Keep) {
			return nil
		}
		entries, _ := os.ReadDir(a.dev.Keep) // marking explains a folder that cannot be used
		for _, entry := range entries {
			if entry.Name() != "lost+found" {
				return fmt.Errorf(`--keep: %s is not empty, and "sluice dev" opens only a folder that it has made`, a.dev.Keep)
			}
		}
		return markDevFolder(a.dev.Keep)
	}

	removeAbandoned()
	dir, err := os.MkdirTemp("", throwawayPrefix)
	if err != nil {
		return err
	}
	lock, err := filelock.AcquireDir(ctx, dir)
	if err != nil {
		return errors.Join(err, os.Remove(dir))
	}
	a.config.DataDir = dir
	a.onStop(func() error { return errors.Join(os.RemoveAll(dir), lock.Close()) })
	if err := markDevFolder(dir); err != nil {
		return err
	}
	return a.copyTemplate(ctx)
}

// removeAbandoned removes what killed servers have left. A live one locks its folder before it marks it.
func removeAbandoned() {
	dirs, _ := filepath.Glob(filepath.Join(os.TempDir(), throwawayPrefix+"*")) // fails only on a malformed pattern
	for _, dir := range dirs {
		if isDevFolder(dir) && !filelock.Held(dir) {
			_ = os.RemoveAll(dir) // it may be another user's
		}
	}
}

// copyTemplate fills the folder from one in the user's cache, which is many times faster than creating and migrating a database.
func (a *App) copyTemplate(ctx context.Context) error {
	cache, err := os.UserCacheDir()
	if cache = filepath.Join(cache, "sluice", "dev"); err != nil || os.MkdirAll(cache, 0o700) != nil {
		return nil // a container's user may have no home, and only the start is slower
	}
	lock, err := filelock.AcquireDir(ctx, cache)
	if err != nil {
		return err
	}
	defer lock.Close()

	major, err := embedded.NewestMajor(ctx, a.config.PostgresBin)
	if err != nil {
		return err
	}
	template := filepath.Join(cache, fmt.Sprintf("%d-%x", major, migrationsDigest()))
	if !embedded.Exists(template) {
		if err := a.buildTemplate(ctx, cache, template); err != nil {
			return err
		}
	}
	return os.CopyFS(a.config.DataDir, os.DirFS(template))
}

// buildTemplate replaces any older one.
func (a *App) buildTemplate(ctx context.Context, cache, template string) error {
	entries, err := os.ReadDir(cache)
	for _, entry := range entries {
		err = errors.Join(err, os.RemoveAll(filepath.Join(cache, entry.Name())))
	}
	if err != nil {
		return err
	}
	a.logger.InfoContext(ctx, "preparing a database for this and later starts", "folder", template)
	settings := *a.config
	settings.DataDir = template + ".new"
	// With fsync, since the template outlives a power cut.
	database, err := openDatabase(ctx, &settings, CreateIfMissing, slog.New(slog.DiscardHandler), nil, embedded.Config{Settings: devCluster, EndsWithParent: true})
	if err != nil {
		return err
	}
	service, err := database.unlockIdentity(ctx)
	if err == nil {
		_, err = ensureDevTenant(ctx, service)
		service.Stop()
	}
	if err := errors.Join(err, database.Close()); err != nil {
		return err
	}
	return os.Rename(settings.DataDir, template)
}

func migrationsDigest() []byte {
	digest := sha256.New()
	paths, _ := fs.Glob(migrations.FS, "*/*") // embedded, so they are there
	for _, path := range paths {
		text, _ := migrations.FS.ReadFile(path)
		digest.Write(text)
	}
	return digest.Sum(nil)[:8]
}
