package checks

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
)

func TestCleanup(t *testing.T) {
	made := seen{children: []string{"Role a", "Secret a", "PersistentVolumeClaim a"}}
	for name, c := range map[string]struct {
		before, after seen
		want          string
	}{
		"nothing is left":  {made, seen{gone: true}, "held"},
		"nothing was made": {seen{}, seen{gone: true}, "not judged"},
		"all is left": {
			made, seen{gone: true, children: made.children}, "bug: Role stays; advice: Secret stays; advice: PersistentVolumeClaim stays",
		},
		"a leak of an operator that waits": {made, seen{gone: true, children: []string{"Role a"}, reaches: "the host a"}, "bug: Role stays"},
		"it is stuck":                      {made, made, "bug: stuck"},
		"its finalizer is rejected, and so keeps failing": {
			seen{children: made.children, retries: "error"}, seen{rejected: "roles", retries: "error"}, "bug: stuck",
		},
		"it has always kept failing": {seen{children: made.children, retries: "error"}, seen{retries: "error"}, "unproven: stuck"},
		"its finalizer needs a host": {made, seen{reaches: "the host a"}, "unproven: stuck"},
	} {
		expect(t, name, cleanupCheck.Judge(caseOf(recordOf(t, history.New(cache(t, "")).With(deleteIt), c.before, c.after))), c.want)
	}
}

func TestAChildThatOnlyAnotherDeletionBringsBackIsTriedAlone(t *testing.T) {
	both := seen{children: []string{"Service a", "Secret a"}}
	created := recordOf(t, history.New(cache(t, "")), both)
	h := driftCheck.Plan(Input{Record: created})[0].History
	r := recordOf(t, h, both, seen{children: []string{"Secret a"}}, both)
	r.Frames[1].Target, r.Frames[2].Target = created.Now().Products[0].Ref, created.Now().Products[1].Ref
	verdict := driftCheck.Judge(caseOf(r))
	expect(t, "the Service", verdict, "bug: Service deleted")
	if p := verdict.Problems[0]; !p.Tentative || strings.Join(p.Witness.Story(nil)[1:], "") != "delete its Service a" {
		t.Errorf("got %+v", p)
	}
}

func TestAnOperatorThatSleepsUntilItTriesItsOperandAgain(t *testing.T) {
	const ready = `conditions: [{type: Ready, status: "True"}]`
	for name, c := range map[string]struct{ reaches, status, want string }{
		"it may yet come back":       {"the host a.shop.svc", "", "unproven: Service deleted"},
		"it has got over that":       {"the host a.shop.svc", ready, "bug: Service deleted"},
		"it only tried another host": {"the host telemetry.example.test", "", "bug: Service deleted"},
	} {
		made := seen{children: []string{"Service a"}, reaches: c.reaches, status: c.status}
		created := recordOf(t, history.New(cache(t, "")), made)
		r := recordOf(t, driftCheck.Plan(Input{Record: created})[0].History, made, seen{status: c.status})
		r.Frames[1].Target = created.Now().Products[0].Ref
		expect(t, name, driftCheck.Judge(caseOf(r)), c.want)
	}
}

func TestFaults(t *testing.T) {
	creation := history.New(cache(t, ""))
	clean := seen{children: []string{"Service a", "Secret a"}, status: "made: {secret: a}, tries: 1"}
	for name, c := range map[string]struct {
		fault string
		after seen
		want  string
	}{
		"no harm":                {"crash:secrets:1", seen{children: clean.children, status: "made: {secret: a}, tries: 2", fault: "it struck"}, "held"},
		"it never struck":        {"crash:secrets:1", clean, "not judged"},
		"a child is lost":        {"crash:secrets:1", seen{children: []string{"Secret a"}, fault: "it struck"}, "bug: Service missing"},
		"a note is lost":         {"crash:secrets:1", seen{children: clean.children, status: "tries: 1", fault: "it struck"}, "bug: status.made"},
		"a create is not redone": {"error-500:secrets:1", seen{children: []string{"Service a"}, fault: "it struck"}, "bug: not retried"},
	} {
		h := creation.Inserting(0, history.Step{Verb: history.Inject, Fault: c.fault}).With(recoverFromIt)
		expect(t, name, faultsCheck.Judge(caseOf(recordOf(t, h, c.after), recordOf(t, creation, clean))), c.want)
	}
}

func TestEveryWriteGetsItsFaults(t *testing.T) {
	const writes = 40
	created := recordOf(t, history.New(cache(t, "")), seen{})
	for i := range writes {
		ref := tap.Ref{Resource: corev1.SchemeGroupVersion.WithResource("secrets"), Name: fmt.Sprint(i)}
		created.Now().Writes = append(created.Now().Writes, trace.Write{Ref: ref, Role: tap.Subject, Verb: "create", Changed: true, Created: true})
	}
	plan := faultsCheck.Plan(Input{Record: created})
	for _, aspect := range []string{"crash", "error 500"} {
		if n := len(slices.DeleteFunc(slices.Clone(plan), func(p Planned) bool { return p.Then != nil || !p.Matches(aspect) })); n != writes {
			t.Errorf("%s: got %d histories", aspect, n)
		}
	}
}

func TestFaultsThatCutOffTheSameWorkArePlannedOnce(t *testing.T) {
	known := sets.New[string]()
	isNew := func(behaviour string) bool {
		defer known.Insert(behaviour)
		return !known.Has(behaviour)
	}
	for _, c := range []struct{ writes, want string }{
		{"secrets services", "secrets 1, services 1"},
		{"configmaps secrets services", "configmaps 1"},
		{"secrets pods", "secrets 1, pods 1"},
		{"caches/status caches/status caches/status caches/status", "caches/status 1, caches/status 2, caches/status 4"},
	} {
		clean := recordOf(t, history.New(cache(t, "")), seen{})
		for target := range strings.FieldsSeq(c.writes) {
			resource, subresource, _ := strings.Cut(target, "/")
			ref := tap.Ref{Resource: corev1.SchemeGroupVersion.WithResource(resource), Name: "a"}
			clean.Now().Writes = append(clean.Now().Writes, trace.Write{Ref: ref, Subresource: subresource, Role: tap.Subject, Changed: true})
		}
		var crashes []string
		for _, p := range faultsOfWrites(Input{IsNew: isNew}, clean, "") {
			if point, isCrash := strings.CutPrefix(p.Aspect, "crash "); isCrash {
				crashes = append(crashes, point)
			}
		}
		if got := strings.Join(crashes, ", "); got != c.want {
			t.Errorf("%s: got %s, want %s", c.writes, got, c.want)
		}
	}
}

func TestNeighbours(t *testing.T) {
	first := seen{children: []string{"Binding shared, subjects: [{name: demo}]"}}
	h := history.New(cache(t, "")).Creating(history.Neighbour, cache(t, ""))
	for binding, want := range map[string]string{
		"Binding shared, subjects: [{name: other}, {name: demo}]": "held",
		"Binding shared, subjects: [{name: other}]":               "bug: Binding subjects.name",
		"Binding other": "bug: Binding gone",
	} {
		expect(t, binding, neighboursCheck.Judge(caseOf(recordOf(t, h, first, seen{children: []string{binding}}))), want)
	}
}

func TestObservedGeneration(t *testing.T) {
	for status, want := range map[string]string{
		"observedGeneration: 2": "held",
		"observedGeneration: 1": "bug: observedGeneration",
		`observedGeneration: 1, conditions: [{type: Ready, status: "True", observedGeneration: 2}]`: "bug: observedGeneration",
		`conditions: [{type: Old, observedGeneration: 1}, {type: New, observedGeneration: 2}]`:      "held",
		"observedGeneration: 1, phase: Failed":                                                      "held",
	} {
		expect(t, status, statusCheck.Judge(caseOf(recordOf(t, history.New(cache(t, "")), seen{status: status}))), want)
	}
}

func TestOrderMovesOnlyWhatTheOperatorHasToWaitFor(t *testing.T) {
	secret := parse(t, "kind: Secret, metadata: {name: s}, stringData: {password: a}")
	created := recordOf(t, history.New(cache(t, ""), parse(t, "kind: ServiceAccount, metadata: {name: a}"), secret), seen{})
	for i, name := range created.Companions() {
		created.Frames[i].Target = objectOf(created.Objects[name]).Ref
		created.Frames[i].Target.Namespace = "rc-x"
	}
	var got []string
	for _, p := range orderCheck.Plan(Input{Record: created}) {
		got = append(got, strings.Join(p.Story(nil), " / "))
		if !reflect.DeepEqual(p.Content("Secret s"), secret) {
			t.Errorf("%s ends with %v", p.Aspect, p.Content("Secret s"))
		}
	}
	if want := []string{
		"create ServiceAccount a / create Cache demo with spec: {} / create Secret s",
		"create ServiceAccount a, Secret s / create Cache demo with spec: {} / edit Secret s",
	}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

// TestNoOtherCodeKnowsACheckByName reads the packages that run the checks.
func TestNoOtherCodeKnowsACheckByName(t *testing.T) {
	files, _ := filepath.Glob("../*/*.go")
	files = slices.DeleteFunc(files, func(file string) bool {
		return strings.HasSuffix(file, "_test.go") || slices.Contains([]string{"../checks", "../inputs", "../history"}, filepath.Dir(file))
	})
	if len(files) == 0 {
		t.Fatal("no files were found")
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range All() {
			if regexp.MustCompile(`(==|!=|case|\[|check\() ?"` + c.Name + `"`).Match(bytes.ReplaceAll(text, []byte(`Subresource == "status"`), nil)) {
				t.Errorf("%s names the check %s; give the check a trait instead", file, c.Name)
			}
		}
	}
}

func TestAProblemThatHidesAnotherSaysSo(t *testing.T) {
	instance, login := cache(t, ""), parse(t, "kind: Secret, metadata: {name: login}")
	late := history.New(instance).Creating(history.CompanionName(login), login)
	in := caseOf(recordOf(t, late, seen{}, seen{status: "phase: Failed"}), recordOf(t, late.Afresh(), seen{children: []string{"Service a"}}))
	if p := orderCheck.Judge(in).Problems; len(p) != 1 || p[0].Cause != "Service missing" || !p[0].HasCause("status") {
		t.Errorf("of a late Secret, got %+v", p)
	}
	stuck := caseOf(recordOf(t, history.New(instance).With(deleteIt), seen{children: []string{"Role a"}}))
	if p := cleanupCheck.Judge(stuck).Problems; len(p) != 1 || !p[0].Masks {
		t.Errorf("of a deletion, got %+v", p)
	}
}

func TestAnExitThatIsSeenLateBelongsToItsPanic(t *testing.T) {
	for recovered, want := range map[bool]string{false: "the operator panics", true: "the operator exits"} {
		r := recordOf(t, history.New(cache(t, "")).With(deleteIt), seen{})
		r.Frames[0].Panics = []subject.Panic{{Lines: []string{"panic: runtime error: index out of range [0] with length 0"}}}
		r.Frames[0].Recovered, r.Frames[1].Exit = recovered, &subject.Error{}
		if p := panicCheck.Judge(caseOf(r)).Problems; len(p) != 1 || !strings.HasPrefix(p[0].Summary, want) {
			t.Errorf("got %+v, want %q", p, want)
		}
	}
}
