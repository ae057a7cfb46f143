package project

import (
	"context"
	"maps"
	"slices"

	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/project/samples"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
)

// SubjectNamespace is the one that a Bare subject is told to serve.
const SubjectNamespace = "rc-checking"

// Bare is a subject that has no repository, with what its profiles have in place of one.
type Bare struct {
	Subject *subject.Subject
	// Manifests are the CRDs, and whatever else it needs in the cluster.
	Manifests []manifest.Object
	// Examples are sets of objects that belong together. The samples are among them, unless the user names others.
	Examples [][]manifest.Object
	// RestartParams are its parameters at every start but the first.
	RestartParams map[string]string
}

// Load makes a Project of the subject, and prints what it chose. Of the options, those for a repository or a build are not used.
func (b Bare) Load(ctx context.Context, o Options) (*Project, error) {
	given, s := b.Subject, *b.Subject
	p := &Project{Dir: ".", Bare: &b, File: File{Name: s.Name, Version: s.Version, Quiet: s.Quiet}}
	if err := p.File.override(o); err != nil {
		return nil, err
	}
	s.Args, s.Env = slices.Concat(given.Args, p.File.Args), map[string]string{}
	maps.Copy(s.Env, given.Env)
	maps.Copy(s.Env, p.File.Env)
	b.Subject, p.Container.Program = &s, s.Program()

	p.Manifests = b.Manifests
	if len(o.CRDDirs) > 0 {
		further, err := p.namedCRDs(ctx, &finder{Renderer: NewRenderer(o.Progress), dir: p.Dir})
		if err != nil {
			return nil, err
		}
		p.Manifests = slices.Concat(p.Manifests, further)
	}
	p.Manifests = lastOfEach(p.Manifests)
	if err := p.readCRDs(); err != nil {
		return nil, err
	}
	if len(o.Samples) == 0 {
		p.Samples = samples.Among(b.Examples, p.CRDs)
	} else if err := p.readSamples(o); err != nil {
		return nil, err
	}
	if err := p.chooseIsolation(o); err != nil {
		return nil, err
	}
	p.Describe(o.Progress)
	return p, nil
}

// Namespace is the operator's own.
func (p *Project) Namespace() string {
	if p.Bare != nil {
		return SubjectNamespace
	}
	return p.Workload.Namespace
}
