package explore

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/inputs"
	"github.com/reconform/reconform/harness/internal/check/placement"
	"github.com/reconform/reconform/harness/internal/check/probe"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/harness/internal/project/samples"
	"github.com/reconform/reconform/reports"
)

// maxSamples bounds the samples of one kind that are used.
const maxSamples = 12

// kind is one of the project's kinds, and what has been learnt of it.
type kind struct {
	crd *apiextensionsv1.CustomResourceDefinition
	// samples end with the least object that the schema allows.
	samples []samples.Sample
	// generators are by version.
	generators map[string]*inputs.Kind

	// leastQuiet is the quiet period of the subject file.
	leastQuiet time.Duration

	// These are set by the survey, before any other history of the kind runs.
	placement placement.Placement
	// quiet is a time.Duration. It grows if the operator turns out to pause for longer.
	quiet atomic.Int64
	// hasTimer says that the operator has mended something only after a wait.
	hasTimer atomic.Bool
	memory   probe.Memory
	// baseRun is the creation of the base, once it has been chosen.
	baseRun atomic.Pointer[history.Run]
	// base is the sample that histories start from. It is nil if none could be tried.
	base *samples.Sample
	// isActive says that the base makes the operator do something.
	isActive bool
	note     string
	log      []string
}

func (k *kind) name() string { return k.crd.Spec.Names.Kind }

// baseOutcome is what came of creating the base. It is empty until one has been chosen.
func (k *kind) baseOutcome() probe.Outcome {
	if run := k.baseRun.Load(); run != nil {
		return run.Created
	}
	return probe.Outcome{}
}

func (k *kind) pace() probe.Pace {
	quiet := max(time.Duration(k.quiet.Load()), k.leastQuiet)
	return probe.Pace{Quiet: quiet, Patience: 2 * quiet}
}

// slowDown lengthens the quiet period to outlast the pauses of client-go's default rate limit.
func (k *kind) slowDown() { k.quiet.Store(max(k.quiet.Load(), int64(limits.Time.ThrottledQuiet))) }

func (k *kind) hasVersions() bool { return len(k.generators) > 1 }

func (k *kind) generator(s samples.Sample) *inputs.Kind {
	return k.generators[s.GroupVersionKind().Version]
}

// expectedChildren is the base's number for the base, and one for another input of a kind that has children.
func (k *kind) expectedChildren(h history.History) int {
	base := k.baseRun.Load()
	if base == nil {
		return 0
	} else if reflect.DeepEqual(base.Instance(), h.Instance()) {
		return base.Created.Children
	}
	return min(1, base.Created.Children)
}

// weigh makes advice of a failed update that the description of the varied field announces.
func (k *kind) weigh(path string, s history.Suspicion) history.Suspicion {
	if s.Check != "update" {
		return s
	}
	if caveat := k.generators[s.History.Instance().GroupVersionKind().Version].Caveat(path); caveat != "" {
		s.Level, s.Details = reports.Advice, append(slices.Clip(s.Details), fmt.Sprintf("the description of %s says: %s", path, caveat))
	}
	return s
}

// sampleFiles has the first sample of each file, by the file's path within the project. The last sample has no file.
func (k *kind) sampleFiles(dir string) map[string]*unstructured.Unstructured {
	files := map[string]*unstructured.Unstructured{}
	for _, s := range slices.Backward(k.samples[:len(k.samples)-1]) {
		files[strings.TrimPrefix(s.File, filepath.Clean(dir)+"/")] = s.Unstructured
	}
	return files
}

// kindsOf returns the project's kinds that are named, or all of them. It also checks the fields that the hints name.
func kindsOf(p *project.Project, names []string) ([]*kind, error) {
	var all []*kind
	var known []string
	for _, crd := range p.CRDs {
		if k := newKind(crd, p); len(k.generators) > 0 {
			all, known = append(all, k), append(known, k.name())
		}
	}
	if all == nil {
		return nil, errors.New("the project's manifests define no kind; name the folder of its CRDs with --crd-dir")
	}
	hints := p.File.Hints
	for _, path := range slices.Concat(hints.Ignore, slices.Sorted(maps.Keys(hints.Values))) {
		if !slices.ContainsFunc(all, func(k *kind) bool { return k.hasField(path) }) {
			return nil, fmt.Errorf("%s: the hints name %s, which is no field of %s", p.FilePath, path, strings.Join(known, " or "))
		}
	}
	for _, name := range names {
		if !slices.ContainsFunc(known, func(kind string) bool { return strings.EqualFold(kind, name) }) {
			return nil, fmt.Errorf("--kind: the project has no kind %q; it has %s", name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(all, func(k *kind) bool {
		return names != nil && !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(k.name(), name) })
	}), nil
}

func (k *kind) hasField(path string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(k.generators)), func(g *inputs.Kind) bool { return g.Names(path) })
}

func newKind(crd *apiextensionsv1.CustomResourceDefinition, p *project.Project) *kind {
	k := &kind{crd: crd, leastQuiet: p.File.Quiet, generators: map[string]*inputs.Kind{}}
	var least []samples.Sample
	for _, v := range crd.Spec.Versions {
		if !v.Served {
			continue
		}
		var contents []inputs.Content
		for _, s := range p.Samples {
			if s.GroupVersionKind() == (schema.GroupVersionKind{Group: crd.Spec.Group, Version: v.Name, Kind: k.name()}) {
				contents = append(contents, s.Object.Object)
			}
		}
		k.generators[v.Name] = inputs.NewKind(k.name(), ptr.Deref(v.Schema, apiextensionsv1.CustomResourceValidation{}).OpenAPIV3Schema, inputs.Hints{Ignore: p.File.Hints.Ignore, Values: p.File.Hints.Values}, contents...)
		if v.Storage || least == nil {
			o := &unstructured.Unstructured{Object: k.generators[v.Name].Least()}
			o.SetGroupVersionKind(schema.GroupVersionKind{Group: crd.Spec.Group, Version: v.Name, Kind: k.name()})
			least = []samples.Sample{{Object: manifest.Object{File: "the least object that the schema allows", Unstructured: o}}}
		}
	}
	for _, s := range p.Samples {
		if s.GroupVersionKind().GroupKind() == (schema.GroupKind{Group: crd.Spec.Group, Kind: k.name()}) && k.generator(s) != nil && len(k.samples) < maxSamples {
			k.samples = append(k.samples, s)
		}
	}
	k.samples = append(k.samples, least...)
	return k
}
