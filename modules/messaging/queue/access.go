package queue

import (
	"cmp"
	"context"
	"errors"

	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/policy"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/httpserver"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/operation"
	"sluice/modules/platform/postgres"
)

// Accounts finds the owners of other tenants' queues.
type Accounts interface {
	// TenantByAccount fails with a fault of kind NotFound when no tenant has the id.
	TenantByAccount(ctx context.Context, accountID string) (*identity.Tenant, error)
}

// Action is something that a caller may be allowed to do to a queue.
type Action struct {
	name   string // as in a policy; a batch is its single action
	needs  string // of a key's scope; empty if any will do
	looks  bool   // it changes nothing
	shared bool   // a policy can allow it to another account
	mends  bool   // it replaces the policy alone, which no Deny keeps from an admin
}

// The actions that an edge may ask about beforehand, with [Service.Traits] or [Service.Resolve].
var (
	ActionSend    = Action{name: "sqs:SendMessage", needs: identity.ActionSend, shared: true}
	ActionReceive = Action{name: "sqs:ReceiveMessage", needs: identity.ActionReceive, shared: true}
	ActionBrowse  = Action{name: "sqs:ReceiveMessage", needs: identity.ActionReceive, looks: true}

	// ActionDescribe reads a queue's attributes or what is derived from them, and ActionConfigure changes them.
	ActionDescribe  = Action{name: "sqs:GetQueueAttributes", looks: true, shared: true}
	ActionConfigure = Action{name: "sqs:SetQueueAttributes", needs: identity.ActionManage}

	ActionStartMove  = Action{name: "sqs:StartMessageMoveTask", needs: identity.ActionManage}
	ActionMoveTo     = Action{name: "sqs:SendMessage", needs: identity.ActionManage}
	ActionCancelMove = Action{name: "sqs:CancelMessageMoveTask", needs: identity.ActionManage}
	ActionListMoves  = Action{name: "sqs:ListMessageMoveTasks", needs: identity.ActionManage, looks: true}
)

var (
	actDelete           = Action{name: "sqs:DeleteMessage", needs: identity.ActionReceive, shared: true}
	actChangeVisibility = Action{name: "sqs:ChangeMessageVisibility", needs: identity.ActionReceive, shared: true}

	actGetURL = Action{name: "sqs:GetQueueUrl", looks: true, shared: true}

	actCreate           = Action{name: "sqs:CreateQueue", needs: identity.ActionManage}
	actDeleteQueue      = Action{name: "sqs:DeleteQueue", needs: identity.ActionManage}
	actPurge            = Action{name: "sqs:PurgeQueue", needs: identity.ActionManage, shared: true}
	actSetPolicy        = Action{name: "sqs:SetQueueAttributes", needs: identity.ActionManage, mends: true}
	actAddPermission    = Action{name: "sqs:AddPermission", needs: identity.ActionManage, mends: true}
	actRemovePermission = Action{name: "sqs:RemovePermission", needs: identity.ActionManage, mends: true}
	actTag              = Action{name: "sqs:TagQueue", needs: identity.ActionManage}
	actUntag            = Action{name: "sqs:UntagQueue", needs: identity.ActionManage}
	actListTags         = Action{name: "sqs:ListQueueTags", needs: identity.ActionManage, looks: true}
	actListSources      = Action{name: "sqs:ListDeadLetterSourceQueues", needs: identity.ActionManage, looks: true}
)

// rights are what decides a request, apart from the queue. A move task stores its starter's.
type rights struct {
	Account string          `json:"account"`
	ARN     string          `json:"arn"`
	Roles   identity.Roles  `json:"roles"`
	Scope   *identity.Scope `json:"scope"`
	Peer    httpserver.Peer `json:"peer"`
	// SourceARN is that of a topic that delivers.
	SourceARN string `json:"-"`
}

func rightsOf(c *identity.Caller) *rights {
	return &rights{Account: c.Tenant.AccountID, ARN: c.ARN(), Roles: c.Roles, Scope: c.Scope, Peer: c.Peer}
}

// checkCaller applies the caller's role and scope. It comes before the queue is
// looked for, so a key learns nothing of the names outside its scope.
func (r *rights) checkCaller(act Action, ref Ref) error {
	rule, refused := identity.Refusal(r.Roles, r.Scope, ref.Name, act.needs, act.looks)
	if !refused {
		return nil
	}
	return r.refuse(act, Ref{Account: cmp.Or(ref.Account, r.Account), Region: cmp.Or(ref.Region, "*"), Name: ref.Name}.ARN(), rule)
}

// checkPolicy applies the queue's policy. To an account that it does not name, the queue does not exist.
func (r *rights) checkPolicy(act Action, q *queue) error {
	own := r.Account == q.Account
	switch {
	case own && (q.policy == nil || act.mends && r.Roles.Has(identity.RoleAdmin)):
		return nil
	case !own && !q.policy.Names(r.Account, r.ARN):
		return ErrNoQueue
	}
	decision := q.policy.Evaluate(&policy.Request{
		Account: r.Account, Principal: r.ARN, Action: act.name, Resource: q.arn, SourceARN: r.SourceARN,
		Address: r.Peer.Address, Secure: r.Peer.Secure, Time: q.Scope.Now(),
	})
	switch {
	case decision.DeniedBy != "":
		return r.refuse(act, q.arn, i18n.T("в политике очереди (Policy) есть явный запрет, %s; администратор может её заменить",
			"the queue's policy has an explicit Deny in %s; an admin can replace the Policy").With(decision.DeniedBy))
	case !own && !act.shared:
		return r.refuse(act, q.arn, i18n.T("это может только аккаунт-владелец", "only the account that owns the queue may do this, whatever its policy"))
	case !own && !decision.Allowed:
		return r.refuse(act, q.arn, i18n.T("политика очереди этого не разрешает", "no statement of the queue's policy allows it"))
	}
	return nil
}

// check is for a queue that is already at hand.
func (r *rights) check(act Action, q *queue) error {
	return cmp.Or(r.checkCaller(act, q.Ref), r.checkPolicy(act, q))
}

func (r *rights) refuse(act Action, resource string, rule i18n.Text) error {
	return identity.Denied(r.ARN, act.name, resource, rule)
}

func isDenied(err error) bool { return err != nil && fault.From(err).Code == CodeAccessDenied }

// Owner returns the tenant that has the queue, and so is billed. Another tenant is found only if its policy names the caller.
func (s *Service) Owner(ctx context.Context, c *identity.Caller, ref Ref) (*identity.Tenant, error) {
	if ref.Account == "" || ref.Account == c.Tenant.AccountID {
		return c.Tenant, nil
	}
	owner, err := s.accounts.TenantByAccount(ctx, ref.Account)
	var q *queue
	if err == nil {
		q, err = s.lookup(ctx, owner.Scope, ref)
	}
	switch {
	case err == nil && q.policy.Names(c.Tenant.AccountID, c.ARN()):
		return owner, owner.Active()
	case err == nil, fault.Is(err, fault.NotFound), postgres.IsSchemaGone(err):
		return nil, ErrNoQueue // and not one that names the owner's regions
	}
	return nil, err
}

// open is the way to a queue for every request on messages: it finds the queue in memory, and decides.
func (s *Service) open(ctx context.Context, c *identity.Caller, act Action, ref Ref) (*queue, error) {
	scope, r, err := s.admit(ctx, c, act, ref)
	if err != nil {
		return nil, err
	}
	q, err := s.lookup(ctx, scope, ref)
	if err != nil {
		return nil, err
	}
	return q, r.checkPolicy(act, q)
}

// read is open for the queue as it is now. With a refusal by its policy it still returns the queue.
func (s *Service) read(ctx context.Context, c *identity.Caller, act Action, ref Ref) (q *storedQueue, err error) {
	scope, r, err := s.admit(ctx, c, act, ref)
	if err != nil {
		return nil, err
	}
	err = scope.Read(ctx, func(ctx context.Context, conn postgres.Conn) error {
		q, err = loadQueue(ctx, scope, conn, ref)
		return err
	})
	if err != nil {
		return nil, err
	}
	return q, r.checkPolicy(act, q.queue)
}

// update is open for a change: it runs fn in a transaction that holds the queue's row.
func (s *Service) update(ctx context.Context, c *identity.Caller, act Action, ref Ref, fn func(context.Context, *postgres.Tx, *storedQueue) error) error {
	scope, r, err := s.admit(ctx, c, act, ref)
	if err != nil {
		return err
	}
	return scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		q, err := lockQueue(ctx, scope, tx, ref)
		if err != nil {
			return err
		}
		if err := r.checkPolicy(act, q.queue); err != nil {
			return err
		}
		return fn(ctx, tx, q)
	})
}

// admit makes the checks that need no queue, and finds the schema that would hold it.
func (s *Service) admit(ctx context.Context, c *identity.Caller, act Action, ref Ref) (*postgres.Scope, *rights, error) {
	r := rightsOf(c)
	if err := r.checkCaller(act, ref); err != nil {
		return nil, nil, err
	}
	owner, err := s.Owner(ctx, c, ref)
	if err != nil {
		return nil, nil, err
	}
	return c.Tenant.Scope.Tenant(owner.ID), r, nil
}

// onMessages decides a request on messages, and runs it so that it takes effect once. A repeat
// is answered even if the queue has gone since, but not to a caller who would now be refused.
func onMessages[Answer any](ctx context.Context, s *Service, c *identity.Caller, act Action, ref Ref, do func(*queue, recorder) (Answer, error)) (none Answer, _ error) {
	q, err := s.open(ctx, c, act, ref)
	if err != nil && !errors.Is(err, ErrNoQueue) {
		return none, err
	}
	return once(ctx, s, operation.Lookup(act == ActionReceive), func(record recorder) (Answer, error) {
		if err != nil {
			return none, err
		}
		return do(q, record)
	})
}
