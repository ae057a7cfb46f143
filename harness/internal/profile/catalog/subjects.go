package catalog

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/sandbox/subject"
	"github.com/reconform/reconform/reports"
)

// Reference selects all reference controllers, whose own names begin with it.
const Reference = "reference"

// Subjects is what --subject names: one subject, or the reference controllers.
type Subjects []*subject.Subject

// ShippedSubjects reads the subject files in the folder "subjects".
func ShippedSubjects(subjectFiles fs.FS) (Subjects, error) {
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

// Choose finds a subject among these by its name, or else reads the file of that name. bin is the path of its program, or empty.
func (all Subjects) Choose(nameOrFile, bin string) (Subjects, error) {
	var names []string
	var chosen Subjects
	for _, s := range all {
		names = append(names, s.Name)
		if s.Name == nameOrFile || nameOrFile == Reference && strings.HasPrefix(s.Name, Reference+"-") {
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
		chosen = Subjects{s}
	}
	for _, s := range chosen {
		if err := s.UseBin(bin); err != nil {
			return nil, err
		}
	}
	return chosen, nil
}

// forProfile returns the subject that takes part in a profile, or nil.
func (all Subjects) forProfile(p *Profile) *subject.Subject {
	if i := slices.IndexFunc(all, func(s *subject.Subject) bool { return s.TakesPart(p.Lineage...) }); i >= 0 {
		return all[i]
	}
	return nil
}

// Describe names them for a report. The reference controllers have the given version.
func (all Subjects) Describe(version string) reports.Subject {
	if len(all) > 1 {
		return reports.Subject{Name: Reference, Version: version}
	}
	return reports.Subject{Name: all[0].Name, Version: all[0].Version}
}

// Check finds the names in the subject files that no profile knows. Each would silently narrow a run.
func (all Subjects) Check(known Catalog) error {
	var errs []error
	for _, s := range all {
		if _, err := known.Select(s.Profiles); err != nil {
			errs = append(errs, fmt.Errorf("subject %s: %w", s.Name, err))
		}
		for _, feature := range s.Features {
			if !slices.ContainsFunc(known, func(p *Profile) bool {
				_, ok := p.Features[feature]
				return ok || slices.ContainsFunc(p.Scenarios, func(c *Scenario) bool { return slices.Contains(c.Features, feature) })
			}) {
				errs = append(errs, fmt.Errorf("subject %s: no profile has the feature %q", s.Name, feature))
			}
		}
		for _, k := range s.KnownFailures {
			if !slices.ContainsFunc(known, func(p *Profile) bool {
				return slices.ContainsFunc(p.Scenarios, func(c *Scenario) bool { return k.Scenario == c.Name || k.Scenario == c.ID() })
			}) {
				errs = append(errs, fmt.Errorf("subject %s: the known failure %q names no scenario", s.Name, k.Scenario))
			}
		}
	}
	return errors.Join(errs...)
}
