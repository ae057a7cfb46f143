package catalog

import (
	"cmp"
	"errors"
	"path/filepath"
	"strconv"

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

	Name    string   `yaml:"-"`
	Dir     string   `yaml:"-"`
	Profile *Profile `yaml:"-"`
}

// ID is "profile/name".
func (s *Scenario) ID() string { return s.Profile.Name + "/" + s.Name }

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
			errs = append(errs, source.Errorf("requirements."+strconv.Itoa(i), "%s is not among the requirements in %s", id, profileFile))
		}
	}
	for i, name := range s.Features {
		if _, ok := p.Features[name]; !ok && len(p.Features) > 0 {
			errs = append(errs, source.Errorf("features."+strconv.Itoa(i), "%s is not among the features in %s", name, profileFile))
		}
	}
	return s, errors.Join(errs...)
}
