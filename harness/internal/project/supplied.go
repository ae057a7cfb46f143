package project

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/project/samples"
)

// This file sees to it that what a user supplies is used or refused.

// maxWarnings bounds the warnings about samples. An old version of an API may have left dozens behind.
const maxWarnings = 5

// refuseHarnessObjects refuses manifests that would be stored and then do nothing.
func refuseHarnessObjects(objects []manifest.Object) error {
	var errs []error
	for _, o := range objects {
		if o.GroupVersionKind().Group == v1alpha1.Group {
			errs = append(errs, o.ErrorAt("", "%s is a harness object, which acts only in a step of a kuttl case", o.GetKind()))
		}
	}
	return errors.Join(errs...)
}

// onlyCRDs returns the CRDs of a folder that was named for them.
func (p *Project) onlyCRDs(c candidate) ([]manifest.Object, error) {
	if err := refuseHarnessObjects(c.objects); err != nil {
		return nil, err
	}
	crds := slices.DeleteFunc(slices.Clone(c.objects), isNoCRD)
	if len(crds) == 0 {
		return nil, fmt.Errorf("--crd-dir: %s has no CRD; other objects are installed with --install", c)
	}
	if others := len(c.objects) - len(crds); others > 0 {
		p.notef("only the CRDs of %s are installed, and not its %s", c, count(others, "other object"))
	}
	return crds, nil
}

// readSamples reads the samples that are named, or else looks for some.
func (p *Project) readSamples(o Options) error {
	var found samples.Found
	var err error
	if paths := p.File.Project.Samples; len(paths) > 0 {
		found, err = samples.Read(paths, p.CRDs)
	} else {
		found = samples.Find(p.Dir, p.CRDs)
	}
	var problems []string
	for _, problem := range found.Problems[:min(len(found.Problems), maxWarnings)] {
		problems = append(problems, problem.Error())
	}
	if more := len(found.Problems) - maxWarnings; more > 0 {
		problems = append(problems, count(more, "more sample")+" cannot be used; --sample PATH says why")
	}
	p.Samples, p.warnings = found.Samples, append(p.warnings, problems...)
	switch {
	case err != nil && !o.NeedsSamples && len(o.Samples) == 0:
		p.warnf("%v", err) // The subject file names them for another command.
		return nil
	case found.Fatal && o.NeedsSamples:
		return fmt.Errorf("no sample can be used:\n%s", strings.Join(problems, "\n"))
	}
	return err
}

// warnOfIdleSettings warns of what a subject file says in vain. It is no error, since earlier releases took such a file.
func (p *Project) warnOfIdleSettings() {
	if s := p.File.Project; s.Bin != "" && s.Main+s.LDFlags+s.Tags != "" {
		p.warnf("%s: project.main, ldflags and tags have no effect beside project.bin", p.FilePath)
	}
	misnamed := filepath.Join(p.Dir, strings.TrimSuffix(FileName, ".yaml")+".yml")
	if _, err := os.Stat(misnamed); err == nil && p.FilePath == "" {
		p.warnf("%s is not read; rename it to %s", misnamed, FileName)
	}
}

func (p *Project) warnf(format string, args ...any) {
	p.warnings = append(p.warnings, fmt.Sprintf(format, args...))
}
