package config

import (
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v3"
)

// devSettings are all that "sluice dev" reads. It runs in projects whose environment is meant for something else.
var devSettings = []string{
	"SLUICE_ADDR", "SLUICE_PUBLIC_URL", "SLUICE_POSTGRES_BIN", "SLUICE_OUTBOUND_ALLOW", "SLUICE_TELEGRAM_WEB_URL", "SLUICE_TELEGRAM_API_URL",
	"SLUICE_LOG_FORMAT", "SLUICE_LOG_LEVEL", "SLUICE_PPROF_ADDR",
}

// devPoolSize keeps the database's processes few.
const devPoolSize = 6

// LoadDev is [Load] for "sluice dev". The data folder is left for the caller to choose.
func LoadDev(cmd *cli.Command) (*Config, error) {
	variables := map[string]string{"SLUICE_DATA_DIR": "/"} // or a user with no home would be refused
	for _, s := range settings(new(Config)) {
		switch taken, given := slices.Contains(devSettings, s.name), cmd.IsSet(s.flag()); {
		case given && !taken:
			return nil, fmt.Errorf("--%s is not for this command", s.flag())
		case given:
			variables[s.name] = cmd.String(s.flag())
		case taken:
			variables[s.name] = os.Getenv(s.name)
		}
	}
	config, err := FromMap(variables)
	if err != nil {
		return nil, err
	}
	config.DataDir, config.PoolSize, config.Env = "", devPoolSize, "dev"
	return config, nil
}
