package deploy

import (
	"context"
	"fmt"
	"time"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/harness/internal/sandbox/env"
	"github.com/reconform/reconform/harness/internal/sandbox/objects"
)

// startBare starts a subject that has no Deployment. It cannot be swapped.
func startBare(ctx context.Context, e *env.Env, p *project.Project, o Options) (*Running, error) {
	began := time.Now()
	r := &Running{Options: o, env: e, Namespace: p.Namespace()}
	if err := e.Main().Direct.Apply(ctx, apiclient.Namespace(r.Namespace), ""); err != nil {
		return nil, err
	}
	if err := r.installer().Install(ctx, p.Manifests); err != nil {
		return nil, err
	}
	shared := objects.Shared{Subject: p.Bare.Subject, Namespace: r.Namespace, RestartParams: p.Bare.RestartParams, Isolated: p.Isolated}
	process, stop, err := shared.Start(ctx, e.Host)
	e.OnClose(stop)
	if err != nil && process != nil && len(process.Log(1)) > 0 {
		log := process.Log(logLines)
		return nil, &StartError{Cause: causeOf(log), What: err.Error(), Log: log}
	} else if err != nil {
		return nil, err
	}
	r.Process = process
	fmt.Fprintf(r.Log, "The subject is ready after %s.\n", time.Since(began).Round(100*time.Millisecond))
	return r, nil
}
