package deploy

import (
	"cmp"
	"context"
	"errors"

	"slices"
	"time"

	"github.com/reconform/reconform/harness/internal/cluster/services"
	"github.com/reconform/reconform/harness/internal/project"
)

// awaitWebhookServers returns once the apiserver can call the webhooks that other workloads than the operator's serve.
// If it cannot, that is only a warning: a test may do without them, and each request that needs one fails.
func (r *Running) awaitWebhookServers(ctx context.Context, p *project.Project) error {
	if len(p.WebhookServers) == 0 || r.node == nil {
		return nil
	}
	// Reading the routes takes every CRD.
	const pause = 5 * interval
	for deadline := time.Now().Add(p.File.Ready.Timeout); ; {
		err := r.checkWebhookServers(ctx, p.WebhookServers)
		if err == nil {
			return nil
		}
		if time.Now().After(deadline) {
			r.warn("a webhook's server did not start: " + cmp.Or(r.node.Failure(""), err.Error()))
			return nil
		}
		select {
		case <-time.After(pause):
		case <-r.env.Context().Done():
			return r.env.Err()
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (r *Running) checkWebhookServers(ctx context.Context, servers []project.WebhookServer) error {
	routes, err := r.env.Services.Routes(ctx)
	if err != nil {
		return err
	}
	for _, route := range routes {
		if route.Optional || !slices.ContainsFunc(servers, func(s project.WebhookServer) bool { return s.Service == route.Service }) {
			continue
		}
		if route.Backend == nil {
			return errors.New(route.Unserved())
		}
		if err := shakeHands(ctx, []services.Route{route}, route.Backend.Dial); err != nil {
			return err
		}
	}
	return nil
}
