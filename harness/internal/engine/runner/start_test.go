package runner

import (
	"context"
	"errors"
	"testing"

	"github.com/reconform/reconform/harness/internal/sandbox/env"
)

// doomedSetup loses its control plane, and waits for it as an installation does.
type doomedSetup struct {
	Bare
	death error
}

func (s doomedSetup) Start(ctx context.Context, e *env.Env) error {
	e.Fail(s.death)
	<-ctx.Done()
	return errors.New("connection refused")
}

func TestAStartEndsWithTheDeathOfItsControlPlane(t *testing.T) {
	death := errors.New("kube-apiserver died")
	if _, err := Start(t.Context(), Options{Setup: doomedSetup{death: death}}); !errors.Is(err, death) {
		t.Errorf("got %v, want %v", err, death)
	}
}
