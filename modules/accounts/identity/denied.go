package identity

import (
	"sluice/modules/platform/i18n"
)

// Refusal returns the rule by which roles or a scope refuse an action on the queue or topic of that name.
// needs is the scope's action, or empty if any will do, and looks says that the action changes nothing.
func Refusal(roles Roles, scope *Scope, name, needs string, looks bool) (rule i18n.Text, refused bool) {
	switch {
	case !looks && roles.Has(RoleReadOnly):
		return i18n.T("роль %s ничего не меняет", "the role %s changes nothing").With(RoleReadOnly), true
	case !scope.Matches(name):
		return i18n.T("этого имени нет в области действия ключа (scope)", "the name is outside the key's scope"), true
	case needs != "" && !scope.Allows(needs):
		return i18n.T("в области действия ключа (scope) нет действия %s", "the key's scope lacks the action %s").With(needs), true
	}
	return rule, false
}

// Denied words a refusal as IAM does. The principal and the resource are ARNs.
func Denied(principal, action, resource string, rule i18n.Text) error {
	return forbidden(i18n.Text{
		RU: principal + " не может выполнить " + action + " для " + resource + ": " + rule.RU + ".",
		EN: "User: " + principal + " is not authorized to perform: " + action + " on resource: " + resource + " because " + rule.EN + ".",
	})
}
