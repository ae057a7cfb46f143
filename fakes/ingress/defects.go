package ingress

import (
	"fmt"

	"github.com/reconform/reconform/fakes/reference"
)

// defect is a deliberate bug: it replaces or wraps a part of a sound reconciler.
type defect struct {
	reference.Defect
	spoil func(*reconciler)
}

func findDefect(name string) (func(*reconciler), error) {
	if name == "" {
		return func(*reconciler) {}, nil
	}
	for _, d := range defects() {
		if d.Name == name {
			return d.spoil, nil
		}
	}
	return nil, fmt.Errorf("the ingress controller has no defect %q", name)
}

func defects() []defect { return nil }
