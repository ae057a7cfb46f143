package explore

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/inputs"
	"github.com/reconform/reconform/harness/internal/check/trial"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/project/samples"
	"github.com/reconform/reconform/reports"
)

// kind is one of the project's kinds, and what has been learnt of it.
type kind struct {
	crd *apiextensionsv1.CustomResourceDefinition
	// samples has those that are given, and then least objects that the schemas allow.
	samples              []samples.Sample
	given, unusedSamples int
	// generators and schemas are by version.
	generators map[string]*inputs.Kind
	schemas    map[string]*structural.Structural
	// leastQuiet is the quiet period of the subject file.
	leastQuiet time.Duration

	// isForeign says that the project does not define it. Its crd is then made up from the samples.
	isForeign bool
	// model stands for the kind in a set. links lead from it to other kinds, and referrers are the kinds that have a link to it.
	model     samples.Sample
	links     []link
	referrers []*kind
	// isDependant says that it seems to belong to another kind, and that only the other has a sample.
	isDependant bool

	// These are set once the operator runs.
	place     placerFunc
	facts     checks.Facts
	isWatched bool
	// granted and isPromoted are as in checks.Knowledge.
	granted    []reports.Permission
	isPromoted bool

	// These are set by the survey, before any other history of the kind runs.
	setting setting
	// base is the sample that histories start from, and baseRun what came of creating it. base is nil if none could be tried.
	base    *samples.Sample
	baseRun execute.Record
	// slim is set if the base is heavy and can be made slim, and slimRun is what came of creating that.
	slim    ceilings
	slimRun execute.Record
	// linger is as in a History.
	linger time.Duration
	// isActive says that the base makes the operator do something, and isIgnored that there was no reason to try.
	isActive, isIgnored bool
	note                string

	memory trial.Memory

	// resuming guards postponed, which has what is to be done once more is known. A function returns true when it has done it.
	resuming  sync.Mutex
	postponed []func() bool

	mu sync.Mutex
	// quiet grows if the operator turns out to pause for longer.
	quiet time.Duration
	// sample, polls, isInternal, failures and routine are as in checks.Knowledge.
	sample            snapshot.Baseline
	polls, isInternal bool
	failures, routine sets.Set[string]
	// features are the variants that have made the operator create something new.
	features []inputs.Variant
	// hasTimer says that the operator has repaired something only after a wait.
	hasTimer bool
	// behaviours are those that the operator has shown, and held the causes for which a check with AnyInput has held.
	behaviours, held sets.Set[string]
	planned, ran     int
	fields           map[string]*reports.FieldCoverage
	// omissions has what the operator has failed to do while it was waiting, one of each cause.
	omissions []suspicion
}

func (k *kind) name() string { return k.crd.Spec.Names.Kind }

func (k *kind) defines(o *unstructured.Unstructured) bool {
	id := o.GroupVersionKind()
	return id.Group == k.crd.Spec.Group && id.Kind == k.name() && k.generators[id.Version] != nil
}

func (k *kind) generator(s samples.Sample) *inputs.Kind {
	return k.generators[s.GroupVersionKind().Version]
}

// instance makes an input of a sample, or of a variant of it.
func (k *kind) instance(content inputs.Content) *unstructured.Unstructured {
	return k.setting.instance(k, content)
}

// creation is the history that only creates a sample, or a variant of it. It provides what any of the contents refers to.
func (k *kind) creation(sample samples.Sample, contents ...inputs.Content) history.History {
	return k.setting.creation(k, sample, contents...)
}

func (k *kind) quietPeriod() time.Duration {
	k.mu.Lock()
	defer k.mu.Unlock()
	return max(k.quiet, k.leastQuiet, limits.Time.ExploreQuiet)
}

// slowDown lengthens the quiet period.
func (k *kind) slowDown(to time.Duration) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.quiet = max(k.quiet, to)
}

// quickTrial looks as early as it can, and remembers its twins. What it shows is only a suspicion.
func (k *kind) quickTrial(h history.History, quiet time.Duration) *trial.Trial {
	return &trial.Trial{History: h, Knowledge: k.knowledge(), Memory: &k.memory, Pace: execute.Options{
		Quiet: quiet, LoopWindow: limits.Time.HotLoop, IgnoresRetries: true, SparesRequests: true, Children: k.expectedChildren,
	}}
}

// expectedChildren is the base's number for the base, and one for another input of a kind that has children.
func (k *kind) expectedChildren(instance *unstructured.Unstructured) int {
	children := len(k.baseRun.Now().Children(history.Instance))
	if children > 0 && !reflect.DeepEqual(instance, k.baseRun.Objects[history.Instance]) {
		return 1
	}
	return children
}

func (k *kind) knowledge() checks.Knowledge {
	k.mu.Lock()
	defer k.mu.Unlock()
	return checks.Knowledge{
		Sample: k.sample, Polls: k.polls, Failures: k.failures, Routine: k.routine.Clone(), IsInternal: k.isInternal,
		Granted: k.granted, IsPromoted: k.isPromoted,
	}
}

// isNew notes a behaviour, and reports whether it has not been seen before.
func (k *kind) isNew(behaviour string) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	isNew := !k.behaviours.Has(behaviour)
	k.behaviours.Insert(behaviour)
	return isNew
}

// novelChildren notes the children of a creation, and returns those that no earlier one has had.
func (k *kind) novelChildren(created *execute.Frame) (novel []execute.Product) {
	for _, child := range created.OwnChildren() {
		// Names that differ only in a number, as those of replicas do, are nothing new. Nor is another name of the instance.
		name := strings.TrimRight(child.Key.Name, "0123456789")
		asIs := k.isNew(child.Key.Kind + " " + name)
		relative := k.isNew(child.Key.Kind + " after " + strings.Replace(name, created.Target.Name, "", 1))
		if asIs && relative && child.Creator == tap.Subject {
			novel = append(novel, child)
		}
	}
	return novel
}

// postpone calls do now, and again whenever more is known, until it returns true.
func (k *kind) postpone(do func() (done bool)) {
	k.resuming.Lock()
	defer k.resuming.Unlock()
	if !do() {
		k.postponed = append(k.postponed, do)
	}
}

func (k *kind) resume() {
	k.resuming.Lock()
	defer k.resuming.Unlock()
	k.postponed = slices.DeleteFunc(k.postponed, func(do func() bool) bool { return do() })
}

// waits says what the operator waits for even with the base, or is empty.
func (k *kind) waits() string { return checks.WaitsFor(k.baseRun, k.knowledge().Polls) }

// sampleFiles has the first sample of each file, by the file's path within the project.
func (k *kind) sampleFiles(dir string) map[string]*unstructured.Unstructured {
	files := map[string]*unstructured.Unstructured{}
	for _, s := range slices.Backward(k.samples[:k.given]) {
		files[strings.TrimPrefix(s.File, filepath.Clean(dir)+"/")] = s.Unstructured
	}
	return files
}

// names lists the kind's fields and the files of its samples.
func (k *kind) names() (names []string) {
	for _, generator := range k.generators {
		names = append(names, generator.Paths()...)
	}
	for _, s := range k.samples {
		names = append(names, s.File)
	}
	return names
}
