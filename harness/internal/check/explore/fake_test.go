package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/inputs"
	"github.com/reconform/reconform/harness/internal/check/trial"
	"github.com/reconform/reconform/harness/internal/engine/finding"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/harness/internal/project/samples"
	"github.com/reconform/reconform/reports"
)

// fakeCluster plays an operator that makes one ConfigMap for a Cache. It asks the test, and no check, what each trial shows.
type fakeCluster struct {
	// children is how many ConfigMaps an instance gets. By default it is one.
	children func(spec string) int
	// pending says which instances get a Secret too, and a status that is not ready.
	pending func(spec string) bool
	// refuses may refuse a write, given the spec before and after it.
	refuses func(before, after string) bool
	// shows adds to a trial's result. An error ends the trial.
	shows func(*trial.Trial) error

	mu     sync.Mutex
	trials []*trial.Trial
}

type fakePlacer struct{}

func (fakePlacer) Instance(content inputs.Content) *unstructured.Unstructured {
	o := history.AsInput(&unstructured.Unstructured{Object: content})
	o.SetName("demo")
	return o
}

func (fakePlacer) Companions(samples.Sample, ...inputs.Content) []*unstructured.Unstructured {
	return nil
}

func (*fakeCluster) learn(context.Context, *kind) (placerFunc, checks.Facts, bool) {
	return func(string, map[string]string) placer { return fakePlacer{} }, checks.Facts{}, true
}

func (*fakeCluster) lost() error { return nil }

func (*fakeCluster) kubernetes() string { return "v1.34.0" }

func (*fakeCluster) close(context.Context) ([]reports.Permission, []error) { return nil, nil }

func (*fakeCluster) dryRun(_ context.Context, use func(func(*unstructured.Unstructured) bool)) error {
	use(func(*unstructured.Unstructured) bool { return true })
	return nil
}

func specOf(h history.History) string { return inputs.Show(h.Content(history.Instance).Object["spec"]) }

func (c *fakeCluster) run(_ context.Context, _ string, t *trial.Trial) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.trials = append(c.trials, t)
	t.Verdicts = map[string][]checks.Verdict{}
	before := ""
	for i := range t.History.Steps {
		h := t.History.First(i + 1)
		frame := c.frame(h)
		if c.refuses != nil && h.Last().Verb != history.Delete && c.refuses(before, specOf(h)) {
			frame.Refusal = errors.New("not allowed")
		}
		t.Record, before = execute.Record{History: h, Frames: append(t.Record.Frames, frame)}, specOf(h)
		if frame.Refusal != nil {
			break
		}
	}
	for _, check := range t.Checks {
		t.Verdicts[check.Name] = []checks.Verdict{{Judged: true}}
	}
	if c.shows == nil {
		return nil
	}
	return c.shows(t)
}

func (c *fakeCluster) frame(h history.History) *execute.Frame {
	f := &execute.Frame{
		State: snapshot.New(namespace, nil), Named: map[history.Name]snapshot.Object{history.Instance: {Content: h.Content(history.Instance)}},
	}
	children := 1
	if c.children != nil {
		children = c.children(specOf(h))
	}
	for i := range children {
		f.Products = append(f.Products, execute.Product{
			Object: snapshot.Object{Entry: trace.Entry{Created: true, Creator: tap.Subject}, Content: &unstructured.Unstructured{}},
			Key:    snapshot.Key{Kind: "configmaps", Name: fmt.Sprint("demo-", i)}, Of: history.Instance,
		})
	}
	if c.pending != nil && c.pending(specOf(h)) {
		secret := f.Products[0]
		secret.Key.Kind = "secrets"
		f.Products = append(f.Products, secret)
		instance := f.Instance().DeepCopy()
		instance.Object["status"] = inputs.Content{"phase": "Pending"}
		f.Named[history.Instance] = snapshot.Object{Content: instance}
	}
	return f
}

// isCareful is true of the trials whose word confirms a finding.
func isCareful(t *trial.Trial) bool { return t.Memory == nil }

// sight makes a trial show a problem in its last step.
func sight(t *trial.Trial, p checks.Problem) {
	p.Level = cmp.Or(p.Level, reports.Bug)
	s := trial.Sighting{Problem: p, History: t.Record.History, Record: t.Record}
	if t.Scrutiny != nil {
		s.Scrutiny = t.Scrutiny(p)
	}
	t.Sightings = append(t.Sightings, s)
}

func problem(check, cause string) checks.Problem {
	return checks.Problem{Problem: finding.Problem{Check: check, Cause: cause, Summary: cause}}
}

// updates reports whether a trial changes the instance, and ever has a text in its spec.
func updates(t *trial.Trial, text string) bool {
	return t.Record.Has(history.Patch) && strings.Contains(strings.Join(t.Record.Story(nil), " "), text)
}

const cacheCRD = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {group: example.com, names: {kind: Cache},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {
    size: {type: integer}, policy: {type: string, enum: [lru, lfu, fifo, none]}}}}}}}]}}`

// exploration describes a run on a fakeCluster.
type exploration struct {
	Options
	// samples are specs. By default there is one, with a size.
	samples []string
	known   []string
	// hinted are known findings that name their input.
	hinted []project.KnownFinding
	// base, if set, plays the base, which then lacks the field lacks. baseErr keeps it from starting.
	base    *fakeCluster
	lacks   string
	baseErr error
}

func (x exploration) run(t *testing.T, c *fakeCluster) *reports.Report {
	t.Helper()
	parse := func(text string) manifest.Object {
		objects, err := manifest.Parse("sample.yaml", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		return objects[0]
	}
	crd := &apiextensionsv1.CustomResourceDefinition{}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(parse(cacheCRD).Object, crd); err != nil {
		t.Fatal(err)
	}
	o := x.Options
	o.Project = &project.Project{CRDs: []*apiextensionsv1.CustomResourceDefinition{crd}}
	if x.samples == nil {
		x.samples = []string{"{size: 5}"}
	}
	for _, spec := range x.samples {
		o.Project.Samples = append(o.Project.Samples, samples.Sample{Object: parse("{apiVersion: example.com/v1, kind: Cache, spec: " + spec + "}")})
	}
	for _, id := range x.known {
		o.Project.File.KnownFindings = append(o.Project.File.KnownFindings, project.KnownFinding{ID: id, Reason: "accepted"})
	}
	o.Project.Dir, o.Project.File.KnownFindings = t.TempDir(), append(o.Project.File.KnownFindings, x.hinted...)
	if x.base != nil {
		older := *o.Project
		older.CRDs, older.Container.Program = []*apiextensionsv1.CustomResourceDefinition{crd.DeepCopy()}, "built"
		delete(older.CRDs[0].Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"].Properties, x.lacks)
		o.Base = &Base{Name: "main", Project: &older, Build: func(context.Context) error { return nil }}
	}
	if o.Checks == nil {
		o.Checks = []string{"panic", "update", "effect"}
	}
	o.Runner.Parallel, o.Budget, o.Patience, o.Out = 1, time.Hour, time.Second, t.TempDir()
	o.Command, o.Found, o.Status = func(string) string { return "" }, func(reports.CheckFinding) {}, func(string) {}
	e, err := newExplorer(o)
	if err != nil {
		t.Fatal(err)
	}
	e.start = func(_ context.Context, _ runner.Options, p *project.Project) (cluster, error) {
		if p != o.Project {
			return x.base, x.baseErr
		}
		return c, nil
	}
	report := &reports.Report{}
	if err := e.run(t.Context(), report); err != nil {
		t.Fatal(err)
	}
	report.Tally()
	return report
}

// expect compares a report's verdict and its findings, which read as "bug update-cache-size".
func expect(t *testing.T, report *reports.Report, verdict reports.Verdict, findings ...string) {
	t.Helper()
	var got []string
	for _, f := range report.Findings {
		got = append(got, f.Standing()+" "+f.ID)
	}
	if report.Verdict != verdict || !slices.Equal(got, findings) {
		t.Errorf("got %s with %q, want %s with %q; %s%s", report.Verdict, got, verdict, findings, report.Incomplete, report.WhyPartial())
	}
}
