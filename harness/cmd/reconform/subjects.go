package main

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/catalog"
	"github.com/reconform/reconform/harness/internal/subject"
	"github.com/reconform/reconform/reports"
)

// referenceName selects all reference controllers, whose own names begin with it.
const referenceName = "reference"

//go:embed subjects/*.yaml
var subjectFiles embed.FS

func shippedSubjects() ([]*subject.Subject, error) {
	paths, err := fs.Glob(subjectFiles, "subjects/*.yaml")
	if err != nil {
		return nil, err
	}
	all := make([]*subject.Subject, len(paths))
	for i, path := range paths {
		if all[i], err = subject.Load(subjectFiles, path, path); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// subjects is what --subject names: one subject, or the reference controllers.
type subjects []*subject.Subject

func loadSubjects(nameOrFile, bin string) (subjects, error) {
	shipped, err := shippedSubjects()
	if err != nil {
		return nil, err
	}
	var names []string
	var chosen subjects
	for _, s := range shipped {
		names = append(names, s.Name)
		if s.Name == nameOrFile || nameOrFile == referenceName && strings.HasPrefix(s.Name, referenceName+"-") {
			chosen = append(chosen, s)
		}
	}
	if chosen == nil {
		s, err := subject.LoadFile(nameOrFile)
		if errors.Is(err, os.ErrNotExist) {
			return nil, fmt.Errorf("unknown subject %q: it is no file, and the shipped ones are %s", nameOrFile, strings.Join(names, ", "))
		} else if err != nil {
			return nil, err
		}
		chosen = subjects{s}
	}
	for _, s := range chosen {
		if err := s.UseBin(bin); err != nil {
			return nil, err
		}
	}
	return chosen, nil
}

// forProfile returns the subject that takes part in a profile, or nil.
func (all subjects) forProfile(p *catalog.Profile) *subject.Subject {
	if i := slices.IndexFunc(all, func(s *subject.Subject) bool { return s.TakesPart(p.Lineage...) }); i >= 0 {
		return all[i]
	}
	return nil
}

func (all subjects) describe() reports.Subject {
	if len(all) > 1 {
		return reports.Subject{Name: referenceName, Version: version()}
	}
	return reports.Subject{Name: all[0].Name, Version: all[0].Version}
}

// check finds the names in the subject files that no profile knows. Each would silently narrow a run.
func (all subjects) check(known catalog.Catalog) error {
	var errs []error
	for _, s := range all {
		if _, err := known.Select(s.Profiles); err != nil {
			errs = append(errs, fmt.Errorf("subject %s: %w", s.Name, err))
		}
		for _, feature := range s.Features {
			if !slices.ContainsFunc(known, func(p *catalog.Profile) bool {
				_, ok := p.Features[feature]
				return ok || slices.ContainsFunc(p.Scenarios, func(c *catalog.Scenario) bool { return slices.Contains(c.Features, feature) })
			}) {
				errs = append(errs, fmt.Errorf("subject %s: no profile has the feature %q", s.Name, feature))
			}
		}
		for _, k := range s.KnownFailures {
			if !slices.ContainsFunc(known, func(p *catalog.Profile) bool {
				return slices.ContainsFunc(p.Scenarios, func(c *catalog.Scenario) bool { return k.Scenario == c.Name || k.Scenario == c.ID() })
			}) {
				errs = append(errs, fmt.Errorf("subject %s: the known failure %q names no scenario", s.Name, k.Scenario))
			}
		}
	}
	return errors.Join(errs...)
}
