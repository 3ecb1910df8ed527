package alerts

import (
	"crypto/sha256"
	"fmt"

	"sluice/modules/platform/notify"

	"sluice/modules/platform/postgres"
)

// destination names whoever receives the calls, and gives nothing of the address away.
func (s *Service) destination(a notify.Address) []byte {
	digest := sha256.Sum256(fmt.Appendf(s.config.Keyring.Derive("alert destinations"), "%s %s %s", a.BotToken, a.ChatID, a.URL))
	return digest[:]
}

func binding(scope *postgres.Scope, id string) []byte {
	return fmt.Appendf(nil, "alert %s %s", scope.ID(), id)
}
