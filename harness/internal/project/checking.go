package project

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/base/yamlfile"
)

// KnownFinding is a finding of `reconform check` that does not fail it.
type KnownFinding struct {
	ID     string `yaml:"id" json:"id"`
	Reason string `yaml:"reason" json:"reason"`
	// Kind and Field, if set, say which input has shown it, so that this can be tried first. With no Field it was a sample.
	Kind  string `yaml:"kind,omitempty" json:"kind,omitempty"`
	Field string `yaml:"field,omitempty" json:"field,omitempty"`
}

// Hints tell `reconform check` what it cannot guess.
type Hints struct {
	// Ignore lists fields to leave as the samples have them, and Values gives the values to try in a field.
	Ignore []string         `yaml:"ignore"`
	Values map[string][]any `yaml:"values"`
	// Statuses are given to children that another operator would serve.
	Statuses []ChildStatus `yaml:"statuses"`
}

// ChildStatus is the status for each object of a kind that the operator creates.
type ChildStatus struct {
	APIVersion string         `yaml:"apiVersion"`
	Kind       string         `yaml:"kind"`
	Status     map[string]any `yaml:"status"`
}

// validateChecking checks the settings of `reconform check`.
func (f *File) validateChecking(source *yamlfile.Source) {
	for i, known := range f.KnownFindings {
		source.Need(known.ID != "", fieldpath.Of("knownFindings").Index(i).Key("id"), "is required")
		source.Need(known.Reason != "", fieldpath.Of("knownFindings").Index(i).Key("reason"), "is required")
	}
	for i, s := range f.Hints.Statuses {
		whole := s.APIVersion != "" && s.Kind != "" && s.Status != nil
		source.Need(whole, fieldpath.Of("hints", "statuses").Index(i), "needs apiVersion, kind and status")
	}
	_, err := json.Marshal(f.Hints)
	source.Need(err == nil, "hints", "has a value that JSON cannot hold, such as a key that is no string")
}

// loadOlder loads the release to upgrade from. It gets the same settings, but its manifests and its program are its own.
func loadOlder(ctx context.Context, o Options) (*Project, error) {
	older, err := Load(ctx, Options{
		Dir: o.UpgradeFrom, Set: o.Set, Values: o.Values, Args: o.Args, Env: o.Env, CRDDirs: o.CRDDirs, CertManager: o.CertManager,
		NoIsolation: o.NoIsolation, MustIsolate: o.MustIsolate, Progress: o.Progress,
	})
	if err != nil {
		return nil, fmt.Errorf("--upgrade-from: %w", err)
	}
	return older, nil
}

// asUpgrade renders a chart again, as `helm upgrade` would. Other manifests are the same in an upgrade, and for them it returns nil.
func (p *Project) asUpgrade(ctx context.Context, o Options) (*Project, error) {
	if p.Older == nil || !slices.ContainsFunc(p.Sources, isChart) {
		return nil, nil
	}
	o.Install, o.upgrades = p.Sources, p.Older.Manifests
	again, err := Inspect(ctx, o)
	if err != nil {
		return nil, err
	}
	upgraded := *p
	upgraded.Manifests, upgraded.Workload, upgraded.Container = again.Manifests, again.Workload, again.Container
	upgraded.Container.Program, upgraded.Container.Env = p.Container.Program, p.Container.Env
	return &upgraded, nil
}
