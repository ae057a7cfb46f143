package catalog

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/kuttl"
	"github.com/reconform/reconform/harness/internal/profile/kcp"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
	"github.com/reconform/reconform/reports"
)

// Scenario is a kuttl case, with the content of its scenario.yaml.
type Scenario struct {
	Description  string        `yaml:"description"`
	Requirements []string      `yaml:"requirements"`
	Level        reports.Level `yaml:"level"`
	// Features are those that the subject must declare.
	Features []string `yaml:"features"`
	// Exclusive is the reason why it runs alone.
	Exclusive string `yaml:"exclusive"`
	// NeverSettles is the reason why its end state differs from run to run.
	NeverSettles string `yaml:"neverSettles"`
	// CRDOnly says that it needs no subject.
	CRDOnly bool `yaml:"crdOnly"`
	// NeedsKcp is the reason why it runs only on real kcp, and NeedsStandIn why it cannot. Otherwise it is skipped.
	NeedsKcp     string `yaml:"needsKcp"`
	NeedsStandIn string `yaml:"needsStandIn"`
	// Workspaces names further consumer workspaces for a scenario with NeedsKcp.
	// Steps, Writes and Invariants reach each as a cluster of that name.
	Workspaces []string `yaml:"workspaces"`

	Name    string   `yaml:"-"`
	Dir     string   `yaml:"-"`
	Profile *Profile `yaml:"-"`
}

// ID is "profile/name".
func (s *Scenario) ID() string { return s.Profile.Name + "/" + s.Name }

// Job runs the scenario with a subject, which may be nil. timeout is for each step.
func (s *Scenario) Job(tested *subject.Subject, timeout time.Duration) runner.Job {
	return runner.Job{
		Name: s.Name, Profile: s.Profile.Name, Description: s.Description, Level: s.Level, Requirements: s.Requirements,
		Exclusive: s.Exclusive, NeverSettles: s.NeverSettles,
		Sandbox: sandbox.Options{Subject: tested}, Timeout: timeout, Driver: kuttl.Case{Dir: s.Dir, Timeout: timeout, NoSubject: s.CRDOnly},
	}
}

func loadScenario(dir string, p *Profile) (*Scenario, error) {
	s := &Scenario{Name: filepath.Base(dir), Dir: dir, Profile: p}
	source, err := readOptional(dir, scenarioFile, s)
	errs := []error{err}
	if s.Level = cmp.Or(s.Level, reports.Core); s.Level != reports.Core && s.Level != reports.Extended {
		errs = append(errs, source.Errorf("level", "must be core or extended"))
	}
	// A profile that lists none leaves its scenarios free to name any.
	for i, id := range s.Requirements {
		if _, ok := p.Requirements[id]; !ok && len(p.Requirements) > 0 {
			errs = append(errs, source.Errorf(fieldpath.Of("requirements").Index(i), "%s is not among the requirements in %s", id, profileFile))
		}
	}
	for i, name := range s.Features {
		if _, ok := p.Features[name]; !ok && len(p.Features) > 0 {
			errs = append(errs, source.Errorf(fieldpath.Of("features").Index(i), "%s is not among the features in %s", name, profileFile))
		}
	}
	if s.NeedsKcp != "" && s.NeedsStandIn != "" {
		errs = append(errs, source.Errorf("needsStandIn", "cannot go with needsKcp: the scenario would never run"))
	}
	for i, name := range s.Workspaces {
		switch field := fieldpath.Of("workspaces").Index(i); {
		case s.NeedsKcp == "":
			errs = append(errs, source.Errorf(field, "needs needsKcp, as only real kcp has further workspaces"))
		case !clusterName.MatchString(name):
			errs = append(errs, source.Errorf(field, "must be lower-case letters and digits"))
		case name == kcp.Cluster || name == "provider" || slices.Contains(s.Workspaces[:i], name):
			errs = append(errs, source.Errorf(field, "the name %s is taken", name))
		}
	}
	return s, errors.Join(errs...)
}
