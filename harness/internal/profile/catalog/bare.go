package catalog

import (
	"fmt"
	"slices"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/kuttl/steps"
	"github.com/reconform/reconform/harness/internal/project"
)

// Bare gathers what the profiles have for the selection's only subject, so that it can be run like a project.
func (s *Selection) Bare() (project.Bare, error) {
	b := project.Bare{Subject: s.Subjects[0], RestartParams: map[string]string{"existingObjects": "true"}}
	profiles := slices.DeleteFunc(slices.Clone(s.Profiles), func(p *Profile) bool { return len(p.Clusters) > 0 })
	if len(profiles) == 0 {
		return b, fmt.Errorf("the subject %s needs a second cluster, which only `reconform run` provides", b.Subject.Name)
	}
	var install []string
	most := 0
	for _, p := range profiles {
		install, most = append(install, p.Install...), max(most, len(p.Scenarios))
	}
	var err error
	if b.Manifests, err = manifest.Read(install...); err != nil {
		return b, err
	}
	// The profiles take turns, as only the first samples of a kind are used.
	for i := range most {
		for _, p := range profiles {
			if i >= len(p.Scenarios) || s.pair(p.Scenarios[i], 0).Skip != "" {
				continue
			}
			objects, err := s.created(p.Scenarios[i])
			if err != nil {
				return b, err
			}
			b.Examples = append(b.Examples, objects)
		}
	}
	return b, nil
}

// created returns each object that a scenario applies, as it first stands. What comes later is mostly a patch.
func (s *Selection) created(c *Scenario) (objects []manifest.Object, _ error) {
	loaded, err := steps.Load(c.Dir, steps.Options{Namespace: project.SubjectNamespace})
	if err != nil {
		return nil, err
	}
	for _, step := range loaded.Steps {
		for _, o := range step.Apply {
			isSame := func(other manifest.Object) bool {
				return other.GetKind() == o.GetKind() && other.GetName() == o.GetName()
			}
			if o.GroupVersionKind().Group != v1alpha1.Group && !slices.ContainsFunc(objects, isSame) {
				o.File = s.Shorten(o.File)
				objects = append(objects, o)
			}
		}
	}
	return objects, nil
}
