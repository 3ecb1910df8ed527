package app

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"sluice/modules/accounts/identity"
	"sluice/modules/platform/config"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/filelock"
)

const (
	// DefaultTenant is the tenant that the first run creates.
	DefaultTenant = "default"
	// DefaultLogin is that tenant's first user.
	DefaultLogin = "admin"
	// DefaultRegion is for clients that insist on a region; Sluice accepts any.
	DefaultRegion = "us-east-1"

	firstPasswordFile = "first-password"
)

var errCannotKeep = errors.New("the output is not a terminal, and the data folder (SLUICE_DATA_DIR) cannot keep")

// Secret is to be shown once: its text on a terminal, and anywhere else the file that holds it.
type Secret struct{ Text, File string }

// FirstRun is what a new operator needs to know.
type FirstRun struct {
	URL   string
	Login string
	// Password is zero when the operator chose it.
	Password Secret
}

// RandomPassword returns 130 random bits that are easy to type.
func RandomPassword() string { return strings.ToLower(rand.Text()) }

// firstRun creates the default tenant and its user, once in the database's life.
func (a *App) firstRun(ctx context.Context, options Options) error {
	if a.dev != nil {
		return a.firstRunDev(ctx)
	}
	first := FirstRun{URL: a.publicURL(), Login: DefaultLogin}
	password := cmp.Or(a.config.AdminPassword, RandomPassword())
	if a.config.AdminPassword == "" {
		first.Password = a.secret(options, password, firstPasswordFile)
	}
	key, err := a.ensureTenant(ctx, identity.NewTenant{Name: DefaultTenant, Login: DefaultLogin, Password: password}, first.Password.File, password+"\n")
	switch {
	case errors.Is(err, errCannotKeep):
		return fmt.Errorf("%w; choose the password of %s with SLUICE_ADMIN_PASSWORD", err, DefaultLogin)
	case fault.Is(err, fault.Conflict):
		a.logger.InfoContext(ctx, "not creating the default tenant: another tenant has the login "+DefaultLogin)
	case fault.Is(err, fault.Invalid):
		return fmt.Errorf("SLUICE_ADMIN_PASSWORD: %w", err)
	case err != nil:
		return fmt.Errorf("create the default tenant: %w", err)
	case key != nil && options.OnFirstRun != nil:
		options.OnFirstRun(first)
	}
	return nil
}

func (a *App) secret(options Options, text, file string) Secret {
	if options.OnTerminal {
		return Secret{Text: text}
	}
	return Secret{File: filepath.Join(a.config.DataDir, file)}
}

// ensureTenant returns nil if the tenant has been created before. If file is not empty, it
// first writes the password there, so that no crash leaves a user whom nobody can log in as.
func (a *App) ensureTenant(ctx context.Context, spec identity.NewTenant, file, content string) (*identity.Key, error) {
	ctx = context.WithoutCancel(ctx) // a signal must not come between the commit and the only showing
	if file == "" {
		return a.Identity.EnsureTenant(ctx, spec)
	}
	// Nodes that share the folder take turns, or a loser would replace the winner's file.
	_ = os.MkdirAll(a.config.DataDir, 0o700)                                   // writing the file explains a failure
	if folder, err := filelock.AcquireDir(ctx, a.config.DataDir); err == nil { // NFS locks no folder, and a lone node needs no lock
		defer folder.Close()
	}
	if done, err := a.Identity.IsEnsured(ctx, spec.Name); done || err != nil {
		return nil, err
	}
	if err := config.WritePrivate(file, content); err != nil {
		return nil, fmt.Errorf("%w %s: %w", errCannotKeep, filepath.Base(file), err)
	}
	key, err := a.Identity.EnsureTenant(ctx, spec)
	if key == nil && (err == nil || fault.Is(err, fault.Conflict)) { // after any other error it may have committed
		return nil, errors.Join(err, os.Remove(file))
	}
	return key, err
}
