package embedded

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// minMajor is the oldest PostgreSQL that Sluice runs on.
const minMajor = 15

// ErrNotInstalled means that no usable PostgreSQL binaries were found.
var ErrNotInstalled = fmt.Errorf("PostgreSQL %d or newer is not installed", minMajor)

var errUnreadable = errors.New("PostgreSQL refuses to run as root, and no other user can read this installation")

var versionPattern = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

// installation is a folder with initdb and postgres.
type installation struct {
	binDir string
	major  int
}

func (i installation) program(name string) string { return filepath.Join(i.binDir, name) }

// findInstallation picks binaries of the given major version or, for a new
// cluster (major 0), the newest ones.
func findInstallation(ctx context.Context, binDir string, major int) (installation, error) {
	var (
		found      []installation
		unreadable string
	)
	for _, dir := range searchDirs(binDir) {
		switch candidate, err := inspect(ctx, dir); {
		case errors.Is(err, errUnreadable):
			unreadable = dir
		case err != nil || candidate.major < minMajor:
		case candidate.major == major:
			return candidate, nil
		default:
			found = append(found, candidate)
		}
	}
	switch {
	case ctx.Err() != nil:
		return installation{}, ctx.Err()
	case len(found) == 0 && unreadable != "":
		return installation{}, fmt.Errorf("%s: %w. Install one for all users: %s", unreadable, errUnreadable, installCommand())
	case len(found) == 0 && binDir != "":
		return installation{}, fmt.Errorf("SLUICE_POSTGRES_BIN: %s holds no initdb and postgres of version %d or newer", binDir, minMajor)
	case len(found) == 0:
		return installation{}, fmt.Errorf("%w. Set DATABASE_URL to use a server of your own, or install it: %s", ErrNotInstalled, installCommand())
	case major != 0:
		return installation{}, otherMajorError(major, found[0])
	}
	return slices.MaxFunc(found, func(a, b installation) int { return a.major - b.major }), nil
}

func otherMajorError(major int, found installation) error {
	steps := fmt.Sprintf("the data folder was made by PostgreSQL %[1]d, but the one installed in %[2]s is %[3]d. Install version %[1]d beside it "+
		"(apt-get install postgresql-%[1]d, brew install postgresql@%[1]d, or micromamba create -y -p FOLDER -c conda-forge postgresql=%[1]d), "+
		"and Sluice starts as before; SLUICE_POSTGRES_BIN can name its bin folder", major, found.binDir, found.major)
	if found.major < major {
		return errors.New(steps)
	}
	return fmt.Errorf(`%s. To move the data to version %d, then run "sluice migrate postgres"`, steps, found.major)
}

// NewestMajor is the version of PostgreSQL that a new cluster gets. binDir is as in [Config].
func NewestMajor(ctx context.Context, binDir string) (int, error) {
	found, err := findInstallation(ctx, binDir, 0)
	return found.major, err
}

func inspect(ctx context.Context, dir string) (installation, error) {
	// Follow links, so that initdb and psql come from the same installation.
	postgres, err := filepath.EvalSymlinks(filepath.Join(dir, "postgres"))
	if err != nil {
		return installation{}, err
	}
	if postgres, err = filepath.Abs(postgres); err != nil {
		return installation{}, err
	}
	found := installation{binDir: filepath.Dir(postgres)}
	if _, err := exec.LookPath(found.program("initdb")); err != nil {
		return installation{}, err
	}

	// Asking as the user who would run it passes over a conda environment in /root.
	cmd := exec.CommandContext(ctx, postgres, "--version")
	cmd.Dir = "/"
	if os.Geteuid() == 0 {
		account, _ := unprivilegedAccount() // the launcher reports that there is none
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: account}
	}
	output, err := cmd.Output()
	if errors.Is(err, syscall.EACCES) && os.Geteuid() == 0 {
		return installation{}, errUnreadable
	}
	match := versionPattern.FindSubmatch(output)
	if match == nil {
		return installation{}, errors.Join(fmt.Errorf("%s printed no version", postgres), err)
	}
	found.major, err = strconv.Atoi(string(match[1]))
	return found, err
}

// searchDirs lists where PostgreSQL's programs may be, most deliberate first.
func searchDirs(binDir string) []string {
	if binDir != "" {
		return []string{binDir}
	}
	dirs := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool { return !filepath.IsAbs(dir) })
	if prefix := os.Getenv("CONDA_PREFIX"); prefix != "" {
		dirs = append(dirs, filepath.Join(prefix, "bin"))
	}
	if home, err := os.UserHomeDir(); err == nil {
		dirs = append(dirs, filepath.Join(home, ".local/opt/sluice-postgresql/bin"))
	}
	for _, pattern := range []string{
		"/usr/lib/postgresql/*/bin",                      // Debian, Ubuntu
		"/usr/pgsql-*/bin",                               // Red Hat
		"/usr/libexec/postgresql*",                       // Alpine
		"/opt/homebrew/opt/postgresql*/bin",              // Homebrew on Apple silicon
		"/usr/local/opt/postgresql*/bin",                 // Homebrew on Intel
		"/home/linuxbrew/.linuxbrew/opt/postgresql*/bin", // Homebrew on Linux
		"/usr/local/pgsql/bin",                           // built from source
		"/opt/sluice-postgresql/bin",                     // conda-forge, by "make postgres" as root
	} {
		matches, _ := filepath.Glob(pattern) // fails only on a malformed pattern
		dirs = append(dirs, matches...)
	}
	return dirs
}

// FindPsql returns the path of psql, preferring the one beside the server's
// binaries. binDir is as in [Config].
func FindPsql(ctx context.Context, binDir string) (string, error) {
	var dirs []string
	if server, err := findInstallation(ctx, binDir, 0); err == nil {
		dirs = append(dirs, server.binDir)
	}
	for _, dir := range append(dirs, searchDirs("")...) {
		if path, err := exec.LookPath(filepath.Join(dir, "psql")); err == nil {
			return path, nil
		}
	}
	return "", errors.New("psql is not installed. Install it: " + installCommand())
}

// FindClient returns the oldest pg_dump or pg_restore of at least a major version, and its own. binDir is as in [Config].
func FindClient(ctx context.Context, binDir, name string, least int) (path string, major int, _ error) {
	for _, dir := range slices.Concat(searchDirs(binDir), searchDirs("")) {
		output, _ := exec.CommandContext(ctx, filepath.Join(dir, name), "--version").Output() // most folders have none
		if match := versionPattern.FindSubmatch(output); match != nil {
			if found, _ := strconv.Atoi(string(match[1])); found >= least && (path == "" || found < major) {
				path, major = filepath.Join(dir, name), found
			}
		}
		if major == least {
			break
		}
	}
	if path == "" {
		return "", 0, fmt.Errorf("%s of PostgreSQL %d or newer is not installed: install that version's client (apt-get install postgresql-client-%[2]d), "+
			"or name its folder in SLUICE_POSTGRES_BIN", name, least)
	}
	return path, major, nil
}

// installCommand is the shell line that installs PostgreSQL on this machine.
func installCommand() string {
	if runtime.GOOS == "darwin" {
		return "brew install postgresql@17"
	}
	release, _ := os.ReadFile("/etc/os-release") // without it, conda-forge serves
	return installCommandOn(string(release), os.Geteuid() == 0)
}

// installCommandOn names the system's own package only where that is new enough.
func installCommandOn(osRelease string, root bool) string {
	sudo, prefix := "sudo ", "~/.local/opt/sluice-postgresql"
	if root {
		sudo, prefix = "", "/opt/sluice-postgresql"
	}
	var (
		id           string
		major, minor int
	)
	for line := range strings.Lines(strings.ReplaceAll(osRelease, `"`, "")) {
		_, _ = fmt.Sscanf(line, "ID=%s", &id) // most lines are neither
		_, _ = fmt.Sscanf(line, "VERSION_ID=%d.%d", &major, &minor)
	}
	redHat := slices.Contains([]string{"rhel", "centos", "rocky", "almalinux"}, id)
	switch {
	case id == "debian" && major >= 12, id == "ubuntu" && major >= 23:
		return sudo + "apt-get update && " + sudo + "apt-get install -y postgresql"
	case id == "fedora" && major >= 38, redHat && major >= 10:
		return sudo + "dnf install -y postgresql-server"
	case id == "alpine" && (major > 3 || minor >= 17):
		return sudo + "apk add postgresql"
	default:
		return "micromamba create -y -p " + prefix + " -c conda-forge postgresql"
	}
}
