package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"sluice/modules/platform/config"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/postgres/backup"
	"sluice/modules/platform/postgres/embedded"
	"sluice/modules/platform/secrets"
)

// Progress begins a step of so many bytes, or 0 if that is unknown. The step writes them to the result.
type Progress func(step string, bytes int64) io.Writer

// Backup writes a consistent copy of the database. It needs no master key.
func (d *Database) Backup(ctx context.Context, w io.Writer, progress Progress) (backup.Manifest, error) {
	manifest, err := backup.Take(ctx, backup.Database{URL: d.DirectURL, BinDir: d.Config.PostgresBin}, io.MultiWriter(w, progress("backing up", 0)))
	if postgres.IsSchemaGone(err) {
		err = ErrNotMigrated
	}
	return manifest, err
}

// Restore puts a backup into an empty data folder or database: all of it, or after an error none.
func Restore(ctx context.Context, settings *config.Config, logger *slog.Logger, path string, progress Progress) (none backup.Manifest, _ error) {
	file, err := backup.Open(path)
	if err != nil {
		return none, err
	}
	defer file.Close()
	if file.ControlVersion > postgres.LatestControlVersion() || file.TenantVersion > postgres.LatestTenantVersion() {
		return none, errors.New("a newer Sluice made this backup: restore it with that version")
	}
	if err := checkBackupKey(settings, file.WrappedKey); err != nil {
		return none, err
	}
	if err := file.Verify(progress("checking", file.Size())); err != nil {
		return none, err
	}

	if settings.Embedded() {
		claim, err := embedded.Claim(ctx, settings.DataDir)
		if err != nil {
			return none, err
		}
		defer claim.Close()
	}
	if settings.Embedded() && !embedded.Exists(settings.DataDir) {
		_, err = buildFrom(ctx, settings, logger, file, progress)
	} else {
		err = restoreInPlace(ctx, settings, logger, file, progress)
	}
	if err != nil || file.WrappedKey == nil {
		return file.Manifest, err
	}
	return file.Manifest, markInUse(settings)
}

func checkBackupKey(settings *config.Config, wrapped []byte) error {
	if wrapped == nil { // the database had been migrated, and never served
		return nil
	}
	current, err := settings.LoadMasterKey()
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the master key is not in a backup: set SLUICE_MASTER_KEY to the server's, or copy its master.key to %s", settings.MasterKeyPath())
	} else if err != nil {
		return err
	}
	previous, err := settings.LoadPreviousMasterKey()
	if err == nil && !(secrets.MasterKeys{Current: current, Previous: previous}).Opens(wrapped) {
		err = errors.New("the master key does not match the backup: set SLUICE_MASTER_KEY to the key of that time or, if it has been rotated since, SLUICE_PREVIOUS_MASTER_KEY")
	}
	return err
}

func restoreInPlace(ctx context.Context, settings *config.Config, logger *slog.Logger, file *backup.File, progress Progress) error {
	d, err := OpenDatabase(ctx, settings, MustExist, logger, nil)
	if err != nil {
		return err
	}
	return errors.Join(file.Restore(ctx, backup.Database{URL: d.DirectURL, BinDir: settings.PostgresBin}, true, progress("restoring", file.Size())), d.Close())
}

// buildFrom gives the data folder a new cluster that holds the backup, and returns where the one before it went.
func buildFrom(ctx context.Context, settings *config.Config, logger *slog.Logger, file *backup.File, progress Progress) (string, error) {
	return embedded.Build(ctx, embedded.Config{DataDir: settings.DataDir, BinDir: settings.PostgresBin, Logger: logger}, func(server *embedded.Server) error {
		if err := file.CreateRoles(ctx, server.SuperuserURL()); err != nil {
			return err
		}
		return file.Restore(ctx, backup.Database{URL: server.URL(), BinDir: settings.PostgresBin}, false, progress("restoring", file.Size()))
	})
}

// Upgraded says what [UpgradePostgres] did.
type Upgraded struct {
	From, To int
	// Previous is the folder of the old cluster, or "" if there was nothing to do.
	Previous string
}

// UpgradePostgres moves the embedded database to the newest major version, by a backup and a restore.
// oldBin is the folder of the version that it has now, and is searched for if empty.
func UpgradePostgres(ctx context.Context, settings *config.Config, logger *slog.Logger, oldBin string, progress Progress) (u Upgraded, err error) {
	if !settings.Embedded() || !embedded.Exists(settings.DataDir) {
		return u, errors.New("there is no embedded database: this upgrades the one in SLUICE_DATA_DIR, when DATABASE_URL is not set")
	}
	claim, err := embedded.Claim(ctx, settings.DataDir)
	if err != nil {
		return u, err
	}
	defer claim.Close()
	if u.From, err = embedded.Major(settings.DataDir); err != nil {
		return u, err
	}
	if u.To, err = embedded.NewestMajor(ctx, settings.PostgresBin); err != nil || u.To <= u.From {
		return u, err
	}

	old, path := *settings, filepath.Join(settings.DataDir, "upgrade.backup")
	old.PostgresBin = oldBin
	d, err := OpenDatabase(ctx, &old, MustExist, logger, nil)
	if err != nil {
		return u, fmt.Errorf("%w. For this command, --old-bin names the old version's bin folder", err)
	}
	defer os.Remove(path)
	err = config.StreamPrivate(path, func(w io.Writer) error {
		_, err := d.Backup(ctx, w, progress)
		return err
	})
	if err := errors.Join(err, d.Close()); err != nil {
		return u, err
	}
	file, err := backup.Open(path)
	if err != nil {
		return u, err
	}
	defer file.Close()
	u.Previous, err = buildFrom(ctx, settings, logger, file, progress)
	return u, err
}
