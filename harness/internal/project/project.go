// Package project finds out from an operator's repository how it is installed, built and used.
package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiserver/pkg/authentication/serviceaccount"

	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/base/netns"
	"github.com/reconform/reconform/harness/internal/project/coverage"
	"github.com/reconform/reconform/harness/internal/project/gobuild"
	"github.com/reconform/reconform/harness/internal/project/kubelet"
	"github.com/reconform/reconform/harness/internal/project/samples"
)

// Options are the flags. They override the subject file, and their paths are relative to the working directory.
type Options struct {
	Dir string
	// File is the subject file; by default the project's reconform.yaml, if it has one.
	File string
	// These are as in Settings and File. Env holds entries of the form KEY=VALUE.
	Install, CRDDirs, Values, Set, Samples, Args, Env []string
	Bin                                               string
	CertManager                                       *bool
	// NoIsolation runs the operator without namespaces. Where there are none it runs so anyway, unless MustIsolate is set.
	NoIsolation, MustIsolate bool

	// NeedsSamples makes an error of samples that cannot be used, where there would be a warning.
	NeedsSamples bool
	// UpgradeFrom, if set, is the folder of an older release.
	UpgradeFrom string
	// Instruments are built into the program. One that is named with Bin must have them.
	gobuild.Instruments
	// CallerJudgesRaces is as in subject.Options.
	CallerJudgesRaces bool

	// SuiteInstalls lists manifests that a test suite applies. Their CRDs are installed too and,
	// if the operator is among them, it is installed from there.
	SuiteInstalls []string
	// SuiteUsesCertManager turns the stand-in on, like a mention in the manifests.
	SuiteUsesCertManager bool
	// Progress is told what was chosen, and how the build goes. It may be nil.
	Progress io.Writer

	// fileFor, if set, is the other copy of the project for which File was written.
	fileFor string
	// upgrades, if set, are the manifests of the release that is upgraded.
	upgrades []manifest.Object
}

// Project is an operator that is ready to be started, in any number of environments. Nothing in it may be changed.
type Project struct {
	Dir string
	// File holds the subject file, with the flags and the defaults filled in. FilePath is empty if there is none.
	File     File
	FilePath string
	// Sources are the paths that the manifests come from.
	Sources []string
	// Manifests are all the objects to install, the CRDs among them.
	Manifests []manifest.Object
	// Named holds the objects of each path that the user has named for installation.
	Named map[string][]manifest.Object
	CRDs  []*apiextensionsv1.CustomResourceDefinition
	// Workload is the operator's, and Container says how to run its container.
	Workload  *kubelet.Workload
	Container kubelet.Container
	// WebhookServers are further containers of the manifests that have to run.
	WebhookServers []WebhookServer
	// Bare is set for a subject that has no repository. There is then no Workload.
	Bare *Bare
	// Samples come in the order of their trustworthiness. The apiserver may still refuse any of them.
	Samples []samples.Sample
	// CertManager says whether the stand-in is needed.
	CertManager bool
	// Isolated is false if copies share the machine's ports, and so run one at a time.
	Isolated bool
	// Older is the release to upgrade from, or nil.
	Older *Project
	// Upgraded, if set, is this project as an upgrade from Older installs it.
	Upgraded *Project
	// DetectsRaces and CallerJudgesRaces are as in subject.Options.
	DetectsRaces, CallerJudgesRaces bool
	// Meter is set under Options.Cover. Whoever has loaded the project closes it.
	Meter *coverage.Meter

	target          gobuild.Target
	notes, warnings []string
}

// Load inspects a project, prints what it chose, and builds the program.
func Load(ctx context.Context, o Options) (*Project, error) {
	p, err := Inspect(ctx, o)
	if err != nil {
		return nil, err
	}
	if err := p.prepare(ctx, o); err != nil {
		return nil, err
	}
	if o.UpgradeFrom != "" {
		if p.Older, err = loadOlder(ctx, o); err != nil {
			return nil, err
		}
	}
	if o.Cover {
		if err := p.startMeter(ctx); err != nil {
			return nil, err
		}
	}
	if p.Upgraded, err = p.asUpgrade(ctx, o); err != nil {
		return nil, fmt.Errorf("--upgrade-from: %w", err)
	}
	return p, nil
}

// prepare prints what was chosen, and builds the program.
func (p *Project) prepare(ctx context.Context, o Options) (err error) {
	if o.Progress == nil {
		o.Progress = io.Discard
	}
	if err := cmp.Or(p.chooseIsolation(o), p.checkOperandsCanRun()); err != nil {
		return err
	}
	p.target.Instruments = o.Instruments
	p.Describe(o.Progress)
	if p.Container.Program == "" {
		if p.Container.Program, err = p.target.Build(ctx, p.Dir, o.Progress); err != nil {
			return err
		}
	}
	p.buildWebhookServers(ctx, o.Progress)
	return p.instrument(o)
}

var errNoProgram = errors.New("--bin")

// Inspect is Load without the build. Its result cannot be started.
func Inspect(ctx context.Context, o Options) (_ *Project, err error) {
	if info, err := os.Stat(o.Dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("the project %s is not a folder", o.Dir)
	}
	p := &Project{Dir: filepath.Clean(o.Dir)}
	if p.File, p.FilePath, err = readFile(p.Dir, o.File); err != nil {
		return nil, err
	}
	if o.fileFor != "" {
		p.File.moveTo(p.Dir, o.fileFor)
	}
	p.warnOfIdleSettings()
	absolute, err := filepath.Abs(p.Dir)
	if err := errors.Join(err, p.File.override(o)); err != nil {
		return nil, err
	}
	p.File.Name = cmp.Or(p.File.Name, filepath.Base(absolute))
	if err := p.readManifests(ctx, o); err != nil {
		return nil, err
	}
	container, err := p.chooseOperator()
	if err != nil {
		return nil, err
	}
	if err := p.describeContainer(container); err != nil {
		return nil, err
	}
	if err := p.complete(container, o.SuiteUsesCertManager); err != nil {
		return nil, err
	}
	return p, p.readSamples(o)
}

// User is the name under which the operator acts.
func (p *Project) User() string {
	return serviceaccount.MakeUsername(p.Workload.Namespace, accountOf(p.Workload))
}

// relativeTo names path as seen from dir.
func relativeTo(dir, path string) string {
	absoluteDir, dirErr := filepath.Abs(dir)
	absolute, pathErr := filepath.Abs(path)
	if relative, err := filepath.Rel(absoluteDir, absolute); errors.Join(dirErr, pathErr, err) == nil {
		return relative
	}
	return path
}

func (p *Project) chooseIsolation(o Options) error {
	why := "--no-isolation"
	if !o.NoIsolation {
		err := netns.CanContain()
		if p.Isolated = err == nil; p.Isolated {
			return nil
		} else if o.MustIsolate {
			return fmt.Errorf("%w\nGenerated inputs could make the operator reach your files or another machine. If that is safe here, add --no-isolation", err)
		}
		why = err.Error()
	}
	if p.Bare != nil {
		p.notef("the subject is not isolated (%s). It can reach your files and the network", why)
		return nil
	}
	for _, name := range []string{"KUBECONFIG", "TMPDIR"} {
		if _, given := p.File.Env[name]; given {
			p.warnf("the value given for %s is not used: without isolation, reconform sets that variable", name)
		}
	}
	p.notef("the operator is not isolated (%s). It can reach your files and the network. It has KUBECONFIG in place of the in-cluster files, "+
		"its leader-election flags are off, and it finds a volume only where an argument, a variable or TMPDIR names the path", why)
	return nil
}

func (p *Project) notef(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(p.notes, note) {
		p.notes = append(p.notes, note)
	}
}
