package aws

import (
	"cmp"
	"context"
	"net/http"

	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/aws/internal/sigv4"
	"sluice/modules/platform/httpserver"
)

// admitAnyone takes the place of the signature's check on a development server. A signature only says which service and region are meant.
func (h *Handler) admitAnyone(ctx context.Context, c *Call, caller *identity.Caller) error {
	httpserver.SetTenant(ctx, caller.Tenant.ID)
	if err := readBody(c.body, c.Request); err != nil {
		return err
	}
	region, service := sigv4.Scope(c.Request)
	if service == "" {
		service = h.serviceOfUnsigned(c.Request, c.body.Bytes())
	}
	if c.service = h.services[service]; c.service == nil {
		return notOffered(service)
	}
	c.Caller, c.SignedRegion = caller, cmp.Or(h.config.OneRegion, region)
	c.Caller.Peer = httpserver.PeerOf(c.Request, nil)
	return nil
}

// serviceOfUnsigned goes by the action, since no two services here share the name of one.
func (h *Handler) serviceOfUnsigned(r *http.Request, body []byte) string {
	if ProtocolOf(r) != (jsonProtocol{}) {
		if parameters, err := parseForm(r.URL.RawQuery, string(body)); err == nil {
			action, _ := parameters.under("Action").value()
			for name, service := range h.services {
				if _, err := service.action(action); err == nil {
					return name
				}
			}
		}
	}
	return "sqs"
}
