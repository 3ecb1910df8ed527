package topic

import (
	"cmp"
	"context"
	"maps"
	"strings"

	"sluice/modules/accounts/audit"
	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/policy"
	"sluice/modules/messaging/topic/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/postgres"
)

// action is something that a caller may be allowed to do to a topic.
type action struct {
	name  string // as in a policy
	needs string // of a key's scope; empty if any will do
	looks bool   // it changes nothing
	mends bool   // no Deny keeps it from an admin, who must be able to read and replace the policy
}

func manages(name string) action { return action{name: "sns:" + name, needs: identity.ActionManage} }

func inspects(name string) action {
	return action{name: "sns:" + name, needs: identity.ActionManage, looks: true}
}

var (
	actPublish   = action{name: "sns:Publish", needs: identity.ActionSend}
	actDescribe  = action{name: "sns:GetTopicAttributes", looks: true, mends: true}
	actSetPolicy = action{name: "sns:SetTopicAttributes", needs: identity.ActionManage, mends: true}
)

// policyActions are those that a policy may name.
var policyActions = strings.Fields(`sns:Publish sns:CreateTopic sns:DeleteTopic sns:ListTopics sns:GetTopicAttributes sns:SetTopicAttributes
	sns:Subscribe sns:ConfirmSubscription sns:Unsubscribe sns:Receive sns:ListSubscriptions sns:ListSubscriptionsByTopic
	sns:GetSubscriptionAttributes sns:SetSubscriptionAttributes sns:TagResource sns:UntagResource sns:ListTagsForResource
	sns:AddPermission sns:RemovePermission sns:GetDataProtectionPolicy sns:PutDataProtectionPolicy`)

// checkCaller applies the caller's role and scope, before the topic is looked for. Another tenant's topic does not exist.
func checkCaller(c *identity.Caller, act action, ref Ref) error {
	if rule, refused := identity.Refusal(c.Roles, c.Scope, ref.Name, act.needs, act.looks); refused {
		resource := Ref{Account: cmp.Or(ref.Account, c.Tenant.AccountID), Region: cmp.Or(ref.Region, "*"), Name: ref.Name}
		return identity.Denied(c.ARN(), act.name, resource.ARN(), rule)
	}
	if ref.Account != "" && ref.Account != c.Tenant.AccountID {
		return ErrNoTopic
	}
	return nil
}

// checkPolicy applies the Deny statements of the topic's policy.
func (t *topic) checkPolicy(c *identity.Caller, act action) error {
	if t.policy == nil || act.mends && c.Roles.Has(identity.RoleAdmin) {
		return nil
	}
	decision := t.policy.Evaluate(&policy.Request{
		Account: c.Tenant.AccountID, Principal: c.ARN(), Action: act.name, Resource: t.row.Arn, Address: c.Peer.Address, Secure: c.Peer.Secure, Time: c.Tenant.Scope.Now(),
	})
	if decision.DeniedBy == "" {
		return nil
	}
	return identity.Denied(c.ARN(), act.name, t.row.Arn, i18n.T("в политике топика (Policy) есть явный запрет, %s; администратор может её заменить",
		"the topic's policy has an explicit Deny in %s; an admin can replace the Policy").With(decision.DeniedBy))
}

// read decides, and runs fn on the topic as it is now.
func read(ctx context.Context, c *identity.Caller, act action, ref Ref, fn func(context.Context, postgres.Conn, *topic) error) error {
	if err := checkCaller(c, act, ref); err != nil {
		return err
	}
	return c.Tenant.Scope.Read(ctx, func(ctx context.Context, conn postgres.Conn) error {
		t, err := loadTopic(ctx, conn, ref)
		if err == nil {
			err = t.checkPolicy(c, act)
		}
		if err != nil {
			return err
		}
		return fn(ctx, conn, t)
	})
}

// update is read for a change: it runs fn in a transaction that holds the topic's row.
func (s *Service) update(ctx context.Context, c *identity.Caller, act action, ref Ref, fn func(context.Context, *postgres.Tx, *topic) error) error {
	if err := checkCaller(c, act, ref); err != nil {
		return err
	}
	return c.Tenant.Scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		t, err := s.lock(ctx, tx, c, act, ref)
		if err != nil {
			return err
		}
		return fn(ctx, tx, t)
	})
}

func (s *Service) lock(ctx context.Context, tx *postgres.Tx, c *identity.Caller, act action, ref Ref) (*topic, error) {
	found, err := loadTopic(ctx, tx, ref)
	if err != nil {
		return nil, err
	}
	row, err := db.New(tx).TopicLock(ctx, found.row.Id)
	if err != nil {
		return nil, dbutil.OrAbsent(err, ErrNoTopic)
	}
	t, err := newTopic(row)
	if err != nil {
		return nil, err
	}
	s.catalog.InvalidateTx(tx, c.Tenant.ID)
	return t, t.checkPolicy(c, act)
}

func recordAct(tx *postgres.Tx, c *identity.Caller, ref Ref, name string, details map[string]any) {
	all := map[string]any{"region": ref.Region}
	maps.Copy(all, details)
	audit.Record(tx, c.Actor(), audit.Act{Tenant: c.Tenant.ID, Action: name, Target: ref.Name, Details: all})
}
