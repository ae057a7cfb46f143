package contrast

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
	"github.com/reconform/reconform/reports"
)

// seen describes a frame. In its texts, RUN stands for the number of the run, and NAME for the instance's name.
type seen struct {
	status, refusal string
	// children read as "v1 Service a, spec: {}".
	children         []string
	uses             string
	panics, isUnread bool
}

func with(children ...string) seen { return seen{children: children} }

func container(fields string) seen {
	return with("apps/v1 Deployment NAME, spec: {template: {spec: {containers: [{name: a, " + fields + "}]}}}")
}

func objectOf(t *testing.T, text string) snapshot.Object {
	t.Helper()
	head, fields, _ := strings.Cut(text, ", ")
	words := strings.Fields(head)
	if !strings.HasPrefix(fields, "metadata") {
		fields = "metadata: {}, " + fields
	}
	objects, err := manifest.Parse("test", fmt.Appendf(nil, "{apiVersion: %s, kind: %s, %s}", words[0], words[1],
		strings.Replace(fields, "metadata: {", "metadata: {name: "+words[2]+", ", 1)))
	if err != nil {
		t.Fatal(err)
	}
	resource, _ := meta.UnsafeGuessKindToResource(objects[0].GroupVersionKind())
	entry := trace.Entry{Ref: tap.Ref{Resource: resource, Name: words[2]}, Created: true, Creator: tap.Subject, Tested: true}
	return snapshot.Object{Entry: entry, Content: objects[0].Unstructured}
}

// runsOf makes three runs of one side, which are numbered from first on.
func runsOf(t *testing.T, name string, first int, steps ...seen) (runs []Run, h history.History) {
	h = history.New(objectOf(t, "example.com/v1 Cache "+name).Content)
	for n := first; n < first+3; n++ {
		fill := strings.NewReplacer("RUN", fmt.Sprint("r", string(rune('a'+n))), "NAME", name).Replace
		r, used := execute.Record{History: h}, []reports.Permission{}
		for _, s := range steps {
			f := &execute.Frame{Named: map[history.Name]snapshot.Object{}}
			f.Named[history.Instance] = objectOf(t, fill("example.com/v1 Cache NAME, status: {"+s.status+"}"))
			for _, child := range s.children {
				f.Products = append(f.Products, execute.Product{Object: objectOf(t, fill(child)), Of: history.Instance})
			}
			if !s.isUnread {
				f.State = snapshot.New(fill("rc-RUN"), nil)
			}
			if s.refusal != "" {
				f.Refusal = errors.New(fill(s.refusal))
			}
			if s.panics {
				f.Panics = []subject.Panic{{Lines: []string{"panic: no size"}}}
			}
			r.Frames, used = append(r.Frames, f), append(used, reports.Permission{Resource: "pods", Verbs: strings.Fields(s.uses)})
		}
		runs = append(runs, Of(r, used))
	}
	return runs, h
}

func between(t *testing.T, name string, base, head []seen) []Difference {
	baseRuns, h := runsOf(t, name, 0, base...)
	headRuns, _ := runsOf(t, name, 3, head...)
	return Between(baseRuns, headRuns, h)
}

// linesOf reads as "restarts Deployment demo: + spec.paused: true".
func linesOf(all []Difference) string {
	var lines []string
	for _, d := range all {
		for _, change := range d.Changes {
			lines = append(lines, fmt.Sprintf("%s %s: %s", d.Impact, d.Object, change))
		}
	}
	return strings.ReplaceAll(strings.Join(lines, "\n"), "spec.template.spec.containers[a].", "")
}

func TestImpacts(t *testing.T) {
	deployment := func(spec string) seen { return with("apps/v1 Deployment a, spec: {" + spec + "}") }
	configMap := func(fields string) seen { return with("v1 ConfigMap a, " + fields) }
	for name, c := range map[string]struct {
		base, head seen
		want       string
	}{
		"no change": {container("image: a"), container("image: a"), ""},
		"a selector": {
			deployment("selector: {matchLabels: {app: a}}"), deployment("selector: {matchLabels: {app: a, tier: b}}"),
			"rejected Deployment a: + spec.selector.matchLabels.tier: b",
		},
		"a Service's selector": {
			with("v1 Service a, spec: {selector: {app: a}}"), with("v1 Service a, spec: {selector: {app: b}}"),
			"objects Service a: ~ spec.selector.app: a → b",
		},
		"a template": {container("image: a"), container("image: b"), "restarts Deployment demo: ~ image: a → b"},
		"a bare Pod": {
			with("v1 Pod a, spec: {hostname: a}"), with("v1 Pod a, spec: {hostname: b}"), "restarts Pod a: ~ spec.hostname: a → b",
		},
		"replicas":        {deployment("replicas: 1"), deployment("replicas: 2"), "objects Deployment a: ~ spec.replicas: 1 → 2"},
		"an empty value":  {container("workingDir: a"), container("workingDir: ''"), `restarts Deployment demo: ~ workingDir: a → ""`},
		"an empty object": {container("image: a"), container("image: a, lifecycle: {}"), "restarts Deployment demo: + lifecycle: {}"},
		"a filled object": {
			container("resources: {}"), container("resources: {limits: {cpu: 1}}"), "restarts Deployment demo: + resources.limits.cpu: 1",
		},
		"a sealed ConfigMap": {
			configMap("immutable: true, data: {a: b}"), configMap("data: {a: c}"),
			"rejected ConfigMap a: ~ data.a: b → c\nrejected ConfigMap a: - immutable: true",
		},
		"one that is sealed only now": {
			configMap("data: {a: b}"), configMap("immutable: true, data: {a: b}"), "objects ConfigMap a: + immutable: true",
		},
		"a lost child": {configMap("data: {a: b}"), seen{}, "deletes ConfigMap a: - the whole object"},
		"a new child": {
			seen{}, configMap("data: {a: RUN}"),
			"objects ConfigMap a: + the whole object\nobjects ConfigMap a: + apiVersion: v1\nobjects ConfigMap a: + data.a: <varies>",
		},
		"a child with a random name": {with("v1 Service RUN"), with("v1 Service RUN"), ""},
		"a state that was not read":  {configMap("data: {a: b}"), seen{isUnread: true}, ""},
		"status": {
			seen{status: "phase: Up, id: RUN"}, seen{status: "phase: Ready, id: RUN"}, "status Cache demo: ~ status.phase: Up → Ready",
		},
		"Kubernetes' status": {with("v1 Service a, status: {a: 1}"), with("v1 Service a, status: {a: 2}"), ""},
		"an echo": {
			configMap("metadata: {annotations: {hash: a}}, data: {a: b}"), configMap("metadata: {annotations: {hash: b}}, data: {a: c}"),
			"objects ConfigMap a: ~ data.a: b → c",
		},
		"a refusal":    {container("image: a"), seen{refusal: "not in rc-RUN"}, "refuses Cache demo: + refusal: not in $NAMESPACE"},
		"an admission": {seen{refusal: "no"}, container("image: a"), "accepts Cache demo: - refusal: no"},
		"two refusals": {seen{refusal: "no"}, seen{refusal: "never"}, ""},
		"a panic, and not what follows from it": {
			container("image: a"), seen{panics: true}, "behaviour the operator: + it panics in no size",
		},
		"permissions, without watches": {
			seen{uses: "get list"}, seen{uses: "get patch watch"},
			"permissions the operator: - list pods\npermissions the operator: + patch pods",
		},
	} {
		if got := linesOf(between(t, "demo", []seen{c.base}, []seen{c.head})); got != c.want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, c.want)
		}
	}
}

func TestListsAreNotShifted(t *testing.T) {
	const a, b, c = "{name: A, value: a}", "{name: B, value: b}", "{name: C, value: c}"
	for _, c := range []struct{ field, base, head, want string }{
		{"args", "--a=1, --b=2, --c=3", "--a=1, --b=4, --c=3", "~ args: --b=2 → --b=4"},
		{"args", "--a=1, --b=2, --c=3", "--b=2, --c=3", "- args: --a=1"},
		{"args", "--b=2, --c=3", "--a=1, --b=2, --c=3", "+ args: --a=1"},
		{"args", "--a=1, --b=2", "--c=1, --b=2", "- args: --a=1; + args: --c=1"},
		{"args", "--a=1", "", "- args: --a=1"},
		{"args", "-v, -v, run", "-v, run", "- args: -v"},
		{"args", "--a, x, --b, x", "--a, x, --b, z", "~ args: --b x → --b z"},
		{"args", "--a, x, --b, z", "--a, z, --b, w", "~ args: --a x → --a z; ~ args: --b z → --b w"},
		{"args", "--a, x, --b, x", "--b, x", "- args: --a x"},
		{"args", "--a, x, --verbose, file", "--a, x, file", "- args: --verbose"},
		{"args", "--verbose, file", "--verbose, --a, x, file", "+ args: --a x"},
		{"args", "run, memory, now", "run, disk, now", "~ args: memory → disk"},
		{"args", "--a=1, --b=2", "--b=2, --a=1", "~ args: --a=1 comes before --b=2 → --b=2 comes before --a=1"},
		{"args", "--id=RUN, RUN, --b, RUN", "--id=RUN, RUN, --b, RUN", ""},
		{"args", "--id=x, --b=2", "--id=RUN, --b=2", ""},
		{"args", "--id=RUN, --b=2", "--id=RUN, --b=3", "~ args: --b=2 → --b=3"},
		{"args", "--id=RUN, --b=2", "--b=2", "- args: --id=<varies>"},
		{"args", "--b=2", "--id, RUN, --b=2", "+ args: --id <varies>"},
		{"args", "--peer=RUN, --peer=x", "--peer=RUN", "- args: --peer=x"},
		{"args", "--id=RUN, a, b", "--id=RUN, b, a", "~ args: a comes before b → b comes before a"},
		{"env", b + "," + c, a + "," + b + "," + c, "+ env[A].name: A; + env[A].value: a"},
		{"env", a + "," + b, b + "," + a, "~ env: A comes before B → B comes before A"},
		{"env", "{name: A, value: RUN}," + b, "{name: A, value: RUN}, {name: B, value: x}", "~ env[B].value: b → x"},
		{"envFrom", "{prefix: a}, {secretRef: {name: b}}", "{secretRef: {name: b}}", "- envFrom: {prefix: a}"},
	} {
		base, head := container(c.field+": ["+c.base+"]"), container(c.field+": ["+c.head+"]")
		got := linesOf(between(t, "demo", []seen{base}, []seen{head}))
		got = strings.NewReplacer("restarts Deployment demo: ", "", "\n", "; ").Replace(got)
		if got != c.want {
			t.Errorf("from [%s] to [%s]: got %q, want %q", c.base, c.head, got, c.want)
		}
	}
}

func TestFilesAreComparedByLine(t *testing.T) {
	file := func(text string) []seen { return []seen{with(fmt.Sprintf("v1 ConfigMap a, data: {f: %q}", text))} }
	for _, c := range []struct{ base, head, want string }{
		{"a: 1\nb: 2\nc: 3\n", "a: 1\nb: 4\nc: 3\n", "~ b: 2 → b: 4"},
		{"a: 1\n", "z: 0\na: 1\n", "+ z: 0"},
		{"port 1\nsave yes\n", "port 1\nsave no\n", "~ save yes → save no"},
		{"[a]\nsize=1\n[b]\nsize=1\n", "[a]\nsize=1\n[b]\nsize=2\n", "~ size=1 → size=2"},
		{"a:\n  b: 1\n", "a:\nb: 1\n", `~ "  b: 1" → "b: 1"`},
		{"a\n", "a", "~ a newline at the end → no newline at the end"},
		{"a\nb", "a\nb\n", "~ no newline at the end → a newline at the end"},
		{"secret RUN\nb=1\n", "secret RUN\nb=1\n", ""},
		{"secret RUN\nb=1\n", "secret RUN\nb=2\n", "~ b=1 → b=2"},
		{"x", "RUN", ""},
	} {
		got := linesOf(between(t, "demo", file(c.base), file(c.head)))
		got = strings.NewReplacer("objects ConfigMap a: ", "", "data.f: ", "").Replace(got)
		if got != c.want {
			t.Errorf("from %q to %q: got %q, want %q", c.base, c.head, got, c.want)
		}
	}
}

func TestOneRunThatAgreesRefutesADifference(t *testing.T) {
	for name, sides := range map[string][2]seen{
		"a value":   {container("image: a"), container("image: b")},
		"a field":   {container("image: a"), container("image: a, tty: true")},
		"an item":   {container("args: [a, b]"), container("args: [a]")},
		"an order":  {container("args: [a, b]"), container("args: [b, a]")},
		"a child":   {container("image: a"), {}},
		"a refusal": {{}, {refusal: "no"}},
		"a panic":   {{}, {panics: true}},
	} {
		base, h := runsOf(t, "demo", 0, sides[0])
		head, _ := runsOf(t, "demo", 3, sides[1])
		if len(Between(base, head, h)) != 1 {
			t.Errorf("%s: steady runs show %q", name, linesOf(Between(base, head, h)))
		}
		if got := slices.Concat(Between(base, append(head, base[0]), h), Between(append(base, head[0]), head, h)); len(got) > 0 {
			t.Errorf("%s: flaky runs show %q", name, linesOf(got))
		}
	}
}

func TestAChangeStandsAtItsFirstStep(t *testing.T) {
	got := between(t, "demo",
		[]seen{container("image: a"), container("image: a, tty: true")}, []seen{container("image: b"), container("image: b")})
	// What an update makes says nothing about an upgrade.
	if want := "restarts Deployment demo: ~ image: a → b\nobjects Deployment demo: - tty: true"; linesOf(got) != want || got[1].Step != 1 {
		t.Errorf("got %+v, want\n%s", got, want)
	}
}

func TestOneChangeHasOneID(t *testing.T) {
	type input struct {
		name       string
		base, head seen
	}
	dropping := func(name, argument string) input {
		return input{name, container("args: [run, " + argument + "]"), container("args: [run]")}
	}
	refusing := func(message string) input { return input{"demo", seen{}, seen{refusal: message}} }
	for name, c := range map[string]struct {
		a, b   input
		isSame bool
	}{
		"another name":    {dropping("demo", "--a=1"), dropping("shop-xxxxxxxxxxxx", "--a=1"), true},
		"another value":   {dropping("demo", "--a=1"), dropping("demo", "--a=large"), true},
		"a flag's value":  {dropping("demo", "--a, small"), dropping("demo", "--a, large"), true},
		"a made-up word":  {dropping("demo", "/alpha"), dropping("demo", "/beta"), true},
		"another flag":    {dropping("demo", "--a=1"), dropping("demo", "--b=1"), false},
		"the other way":   {dropping("demo", "--a=1"), input{"demo", container("args: [run]"), container("args: [run, --a=1]")}, false},
		"a refused value": {refusing(`spec.a: Invalid value: "x y": no`), refusing(`spec.a: Invalid value: "z": no`), true},
		"another refusal": {refusing(`spec.a: Invalid value: "x": no`), refusing(`spec.b: Invalid value: "x": no`), false},
	} {
		a, b := between(t, c.a.name, []seen{c.a.base}, []seen{c.a.head}), between(t, c.b.name, []seen{c.b.base}, []seen{c.b.head})
		if len(a) != 1 || len(b) != 1 || (a[0].ID == b[0].ID) != c.isSame {
			t.Errorf("%s: got %+v and %+v", name, a, b)
		}
	}
}

func TestEffectLeavesOutTheInstance(t *testing.T) {
	sample, _ := runsOf(t, "demo", 0, seen{status: "size: 1"})
	input, h := runsOf(t, "demo", 3, seen{status: "size: 2", children: []string{"v1 Service a"}})
	if got, want := fmt.Sprint(Effect(sample, input, h)), "[+ Service a: the whole object + Service a, apiVersion: v1]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
