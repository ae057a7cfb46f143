package project

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/cluster/controlplane"
	"github.com/reconform/reconform/harness/internal/project/kubelet"
	"github.com/reconform/reconform/harness/internal/project/render"
)

var errEmpty = errors.New("has no manifests")

// crdFolders are where CRDs are kept when the manifests leave them out.
var crdFolders = []string{
	"config/crd/bases", "config/crd", "config/crds",
	"deploy/crd/bases", "deploy/crd", "deploy/crds",
	"manifests/crd/bases", "manifests/crd", "manifests/crds",
	"crds", "crd",
}

func isNoCRD(o manifest.Object) bool      { return !manifest.IsCRD(o) }
func isDeployment(o manifest.Object) bool { return o.GetKind() == "Deployment" }
func isWorkload(o manifest.Object) bool   { return kubelet.IsWorkload(o.GetKind()) }
func isBinding(o manifest.Object) bool    { return strings.HasSuffix(o.GetKind(), "RoleBinding") }

func isChart(path string) bool { return render.FormatOf(path) == render.Helm }

// NewRenderer renders kustomizations with the control plane's kubectl. progress is told if that has to be built.
func NewRenderer(progress io.Writer) render.Renderer {
	return render.Renderer{
		Kubectl: func(ctx context.Context) (string, error) { return controlplane.Kubectl(ctx, progress) },
		Release: render.Release{Kubernetes: controlplane.Release},
	}
}

func (p *Project) readManifests(ctx context.Context, o Options) error {
	s, renderer := p.File.Project, NewRenderer(o.Progress)
	renderer.Release.Namespace, renderer.Release.Values, renderer.Release.Set = s.Namespace, s.Values, s.Set
	f := &finder{Renderer: renderer, dir: p.Dir, wantsChart: len(s.Values)+len(s.Set) > 0, flawOf: p.flawOf}
	f.named = map[string][]manifest.Object{}
	crds, err := p.namedCRDs(ctx, f)
	if err != nil {
		return err
	}
	f.Release.Existing, f.Release.IsUpgrade = slices.Concat(crds, o.upgrades), o.upgrades != nil
	chosen, err := f.choose(ctx, o.Install, s.Install, o.SuiteInstalls)
	if err != nil {
		return err
	}
	if f.wantsChart && !slices.ContainsFunc(chosen.paths, isChart) {
		return fmt.Errorf("--values and --set are for a Helm chart, and %s is none; name the chart with --install PATH", chosen)
	}
	p.Sources, p.Manifests = chosen.paths, chosen.objects
	if err := refuseHarnessObjects(p.Manifests); err != nil {
		return err
	}
	p.Named = f.named
	p.notes, p.warnings = append(p.notes, chosen.notes...), append(p.warnings, chosen.warnings...)
	if crds == nil && !chosen.has(manifest.IsCRD) {
		if crds, err = p.usualCRDs(ctx, f); err != nil {
			return err
		}
	}
	// A CRD of the manifests wins, since only there does it have its conversion webhook.
	p.Manifests = lastOfEach(append(crds, p.Manifests...))
	p.fillPlaceholders()
	return p.readCRDs()
}

// namedCRDs reads the folders that are named for CRDs.
func (p *Project) namedCRDs(ctx context.Context, f *finder) (all []manifest.Object, _ error) {
	for _, dir := range p.File.Project.CRDDirs {
		c, err := f.read(ctx, dir)
		if err != nil {
			return nil, err
		}
		crds, err := p.onlyCRDs(c)
		if err != nil {
			return nil, err
		}
		all = append(all, crds...)
	}
	return all, nil
}

// usualCRDs reads the CRDs of a project whose manifests have none.
func (p *Project) usualCRDs(ctx context.Context, f *finder) ([]manifest.Object, error) {
	for _, folder := range crdFolders {
		if _, err := os.Stat(filepath.Join(p.Dir, folder)); err == nil {
			p.notef("the manifests have no CRD, so those of %s are installed too", folder)
			c, err := f.read(ctx, filepath.Join(p.Dir, folder))
			return slices.DeleteFunc(c.objects, isNoCRD), err
		}
	}
	return nil, nil
}

// lastOfEach lets a later object replace an earlier one of the same name, as applying both would.
func lastOfEach(objects []manifest.Object) (kept []manifest.Object) {
	for _, o := range objects {
		kept = append(slices.DeleteFunc(kept, func(other manifest.Object) bool {
			return other.GetName() == o.GetName() && other.GroupVersionKind().GroupKind() == o.GroupVersionKind().GroupKind() &&
				(manifest.IsCRD(o) || other.GetNamespace() == o.GetNamespace())
		}), o)
	}
	return kept
}

func (p *Project) readCRDs() error {
	for _, o := range p.Manifests {
		if !manifest.IsCRD(o) {
			continue
		}
		if err := checkCRDVersion(o); err != nil {
			return err
		}
		crd, err := apiclient.To[apiextensionsv1.CustomResourceDefinition](o.Unstructured)
		if err != nil {
			return o.Wrap(err)
		}
		p.CRDs = append(p.CRDs, crd)
	}
	return nil
}

func checkCRDVersion(o manifest.Object) error {
	if o.GetAPIVersion() == apiextensionsv1.SchemeGroupVersion.String() {
		return nil
	}
	return o.ErrorAt("", "CRD %s is %s, which Kubernetes has not served since 1.22; "+
		"generate it as apiextensions.k8s.io/v1 (`controller-gen crd`)", o.GetName(), o.GetAPIVersion())
}

// read renders paths as one set of manifests.
func (f *finder) read(ctx context.Context, paths ...string) (candidate, error) {
	c, renderer := candidate{paths: paths}, f.Renderer
	renderer.Warn = func(text string) { c.warnings = append(c.warnings, text) }
	for _, path := range paths {
		objects, err := renderer.Render(ctx, path)
		if err != nil {
			return candidate{}, err
		} else if len(objects) == 0 {
			return candidate{}, fmt.Errorf("%s %w", path, errEmpty)
		}
		c.objects = append(c.objects, objects...)
	}
	return c, nil
}

// choose settles on the manifests. Those that the flags, or else the file, name replace the
// ones that would be found if they have a Deployment, and are added to them if they have none.
func (f *finder) choose(ctx context.Context, flags, file, suite []string) (candidate, error) {
	var named candidate
	for _, paths := range [][]string{flags, file} {
		if named.has(isDeployment) {
			break
		}
		for _, path := range slices.Backward(paths) {
			c, err := f.read(ctx, path)
			if err != nil {
				return c, err
			}
			f.named[path], named = c.objects, c.and(named)
		}
	}
	suites := f.readSuite(ctx, suite)
	// The operator may need CRDs of other projects, which the suite would install too late.
	theirCRDs := candidate{objects: slices.DeleteFunc(slices.Clone(suites.objects), isNoCRD)}
	if named.has(isDeployment) {
		return theirCRDs.and(named), nil
	}
	own, err := f.find(ctx, named, suites)
	// A StatefulSet or a DaemonSet may be the operator, or else a server that it needs.
	if sameOperator(named, own) {
		return theirCRDs.and(named), nil
	}
	if !sameOperator(suites, own) {
		return theirCRDs.and(own).and(named), err
	}
	// Installing the suite's manifests makes sure that there is one operator. It may leave the CRDs to its crdDir.
	return candidate{objects: slices.DeleteFunc(own.objects, isNoCRD)}.and(suites).and(named), nil
}

// readSuite reads what a suite installs, but for paths that hold only custom resources: those need the operator.
func (f *finder) readSuite(ctx context.Context, paths []string) (all candidate) {
	for _, path := range paths {
		// The suite reports what is wrong with its manifests when it applies them.
		if c, err := f.read(ctx, path); err == nil && slices.ContainsFunc(c.objects, isBuiltIn) {
			all = all.and(c)
		}
	}
	return all
}

func isBuiltIn(o manifest.Object) bool {
	group := o.GroupVersionKind().Group
	return !strings.Contains(group, ".") || strings.HasSuffix(group, ".k8s.io")
}

// sameOperator reports whether other manifests have the project's operator. own is empty if that was not found.
func sameOperator(other, own candidate) bool {
	theirs, _ := workloadsOf(other.objects) // One that cannot be read is reported later.
	ours, _ := workloadsOf(own.objects)
	same := len(ours) == 0 && other.hasRoles()
	for _, a := range theirs {
		for _, b := range ours {
			same = same || a.Name == b.Name || sameProgram(a, b)
		}
	}
	return same
}

// withoutOverlay reads what a kustomization builds on, for one whose patch has lost its target.
func (f *finder) withoutOverlay(ctx context.Context, dir string, cause error) (candidate, error) {
	paths, err := render.Resources(dir)
	c, readErr := f.read(ctx, paths...)
	if errors.Join(err, readErr) != nil || !c.isComplete() {
		return candidate{}, cause
	}
	c.notes = append(c.notes, fmt.Sprintf("%v. Its resources are installed as they are, without any of its changes", cause))
	return c, nil
}
