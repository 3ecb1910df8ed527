package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"github.com/joho/godotenv"
	"github.com/urfave/cli/v3"
)

// Flags returns a flag for each setting. They have no sources and no types of
// their own: [Load] reads the environment, so that an error can name the
// variable and never echoes a secret.
func Flags() []cli.Flag {
	var flags []cli.Flag
	for _, s := range settings(new(Config)) {
		usage := fmt.Sprintf("%s [$%s]", s.usage, s.name)
		if s.boolean {
			flags = append(flags, &cli.BoolFlag{Name: s.flag(), Usage: usage, HideDefault: true})
		} else {
			flags = append(flags, &cli.StringFlag{Name: s.flag(), Usage: usage, DefaultText: s.fallback})
		}
	}
	return flags
}

// Load reads the settings of a command that has [Flags].
func Load(cmd *cli.Command) (*Config, error) {
	return load(os.LookupEnv, func(flag string) (string, bool) {
		return fmt.Sprint(cmd.Value(flag)), cmd.IsSet(flag)
	})
}

// FromMap reads the settings as if variables were the whole environment.
func FromMap(variables map[string]string) (*Config, error) {
	lookup := func(name string) (string, bool) {
		value, set := variables[name]
		return value, set
	}
	return load(lookup, func(string) (string, bool) { return "", false })
}

func load(lookup, flag func(string) (string, bool)) (*Config, error) {
	getenv := func(name string) string {
		value, _ := lookup(name)
		return value
	}
	config := new(Config)
	for _, s := range settings(config) {
		source := fmt.Sprintf("--%s (%s)", s.flag(), s.name)
		value, given := flag(s.flag())
		var err error
		if !given {
			source, value, err = s.fromEnvironment(getenv)
		}
		if _, set := lookup(s.name); !s.emptyIsOff || (!given && !set) {
			value = cmp.Or(value, s.fallback)
		}
		if err == nil && value != "" {
			err = s.parse(value)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", source, err)
		}
	}
	if config.DataDir == "" {
		config.DataDir = defaultDataDir(getenv)
	}
	if config.DataDir == "" && (config.Embedded() || config.MasterKey == nil) {
		return nil, errors.New("SLUICE_DATA_DIR: must be set, since this user has no home folder")
	}
	return config, config.checkTogether()
}

// fromEnvironment returns the value and the variable that gave it. An empty
// variable counts as unset.
func (s setting) fromEnvironment(getenv func(string) string) (source, value string, err error) {
	if source = s.name + "_FILE"; s.secret && getenv(source) != "" {
		if getenv(s.name) != "" {
			return source, "", fmt.Errorf("set either it or %s, not both", s.name)
		}
		value, err = readSecret(getenv(source))
		return source, value, err
	}
	for _, name := range append([]string{s.name}, s.aliases...) {
		if value = getenv(name); value != "" {
			return name, value, nil
		}
	}
	return s.name, "", nil
}

func readSecret(path string) (string, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	// Falling back to the default would, for one, open an empty embedded database.
	secret := strings.TrimRight(string(content), "\r\n")
	if secret == "" {
		return "", fmt.Errorf("%s is empty", path)
	}
	return secret, nil
}

// DefaultDataDir is the data folder when no setting names one.
func DefaultDataDir() string { return defaultDataDir(os.Getenv) }

func defaultDataDir(getenv func(string) string) string {
	if dir := getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "sluice")
	}
	home := getenv("HOME")
	if home == "" { // as under systemd
		account, err := user.Current()
		if err != nil || account.HomeDir == "" {
			return ""
		}
		home = account.HomeDir
	}
	if runtime.GOOS == "darwin" {
		return filepath.Join(home, "Library", "Application Support", "sluice")
	}
	return filepath.Join(home, ".local", "share", "sluice")
}

// LoadDotEnv adds a file's variables to the environment, except those that are
// set already. A missing file is no error.
func LoadDotEnv(path string) error {
	content, err := os.ReadFile(path)
	// A folder named .env is somebody's Python virtual environment.
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.EISDIR) {
		return nil
	}
	if err != nil {
		return err
	}
	// godotenv would expand $NAME, which mangles passwords, so it never sees a dollar.
	const dollar = "\uE000"
	variables, err := godotenv.Unmarshal(strings.ReplaceAll(string(content), "$", dollar))
	if err != nil {
		// Its error quotes the rest of the file, secrets included.
		return fmt.Errorf("%s: every line must be NAME=value or a # comment, with its quotes closed", path)
	}
	for name, value := range variables {
		if _, set := os.LookupEnv(name); set {
			continue
		}
		if err := os.Setenv(name, strings.ReplaceAll(value, dollar, "$")); err != nil {
			return fmt.Errorf("%s: every line must be NAME=value or a # comment: %w", path, err)
		}
	}
	return nil
}
