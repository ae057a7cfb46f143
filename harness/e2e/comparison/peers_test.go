//go:build peers

package comparison

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/reconform/reconform/fakes/cluster"
)

var (
	update    = flag.Bool("update", false, "record in testdata what the real controllers do")
	histories = flag.Int("histories", 200, "how many random histories to compare")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first history")
)

// quiet is longer than the second for which the Job controller gathers events and the scheduler waits for a volume.
const quiet = 1200 * time.Millisecond

func TestFakesAgreeWithKubernetes(t *testing.T) {
	both := []*testCluster{
		startCluster(t, "Kubernetes", cluster.Options{Features: cluster.AllFeatures, RealControllers: true}),
		startCluster(t, "the fakes", cluster.Options{Features: cluster.AllFeatures}),
	}
	written := readCases(t)
	cases := slices.Clone(written)
	for i := range uint64(*histories) {
		cases = append(cases, randomHistory(*firstSeed+i))
	}
	runAll(t, cases, 24, func(t *testing.T, c *testCase) {
		before := givens(c)
		reminders := 0
		play(t, c, both, quiet, func(_ *step, states [][]description) error {
			err := agree(states)
			if d := recreating(states[0]); err != nil && d != nil && reminders < len(c.steps) {
				reminders++
				for _, cl := range both {
					must(t, cl.perform(t.Context(), d.GetNamespace(), fmt.Sprintf(`patch Deployment %s {metadata: {labels: {reminder: "%d"}}}`, d.GetName(), reminders)))
				}
			}
			return err
		}, func(s *step, states [][]description) {
			s.changes, before = changesFrom(before, briefs(states[0])), briefs(states[0])
		})
	})
	if *update {
		writeCases(t, written)
	}
}

// recreating returns the Deployment with the strategy Recreate, if any. The real
// controller misses the end of its old Pods if it has new ones too, and does not
// go on until something touches the Deployment. The fakes do not copy that.
func recreating(state []description) object {
	for _, d := range state {
		if text(d.whole, "spec", "strategy", "type") == "Recreate" && d.object.GetDeletionTimestamp() == nil {
			return d.object
		}
	}
	return nil
}

func agree(states [][]description) error {
	if changes := changesFrom(briefs(states[0]), briefs(states[1])); len(changes) > 0 {
		return fmt.Errorf("the objects differ (-Kubernetes +fakes):\n%s\n\nKubernetes has:\n%s", strings.Join(changes, "\n"), strings.Join(briefs(states[0]), "\n"))
	}
	for i, want := range states[0] {
		if got := states[1][i].whole; !reflect.DeepEqual(want.whole, got) {
			return fmt.Errorf("%s differs (-Kubernetes +fakes):\n%s", want.brief, gocmp.Diff(want.whole, got))
		}
		// On a loaded machine, both may be equally far behind.
		collecting := strings.Contains(want.brief, "deleting[") && !strings.Contains(strings.Join(briefs(states[0]), ""), "example.com/hold") &&
			slices.ContainsFunc(want.object.GetFinalizers(), func(f string) bool { return f == "orphan" || f == "foregroundDeletion" })
		workload := want.object.GetAPIVersion() == "apps/v1" && want.object.GetKind() != "ControllerRevision"
		if collecting || workload && text(want.whole, "status", "observedGeneration") != "true" {
			return errors.New("neither has dealt with " + want.brief)
		}
	}
	return nil
}

func writeCases(t *testing.T, cases []*testCase) {
	files := map[string][]string{}
	for _, c := range cases {
		lines := append(files[c.file], "=== "+c.name)
		for _, s := range c.steps {
			lines = append(lines, s.text)
			for _, change := range s.changes {
				lines = append(lines, "    "+change)
			}
		}
		files[c.file] = append(lines, "")
	}
	for file, lines := range files {
		must(t, os.WriteFile(file, []byte(strings.Join(lines, "\n")), 0o644))
	}
}

// randomHistory creates a workload and edits it eight times. A third of its
// templates never become ready, so that many edits meet a stalled rollout.
func randomHistory(seed uint64) *testCase {
	random := rand.New(rand.NewPCG(seed, 0))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	kind := pick("Deployment", "Deployment", "Deployment", "StatefulSet", "StatefulSet", "StatefulSet", "DaemonSet", "ReplicaSet")
	template := func() string {
		fate, image := pick("ready", "ready", "unready"), pick("v1", "v2", "v3")
		if kind == "ReplicaSet" {
			image = "v1" // the real controller draws lots among Pods of about one age, so they must be alike
		}
		return fmt.Sprintf("template: {metadata: {annotations: {reconform.test/pods: %s}}, spec: {containers: [{name: app, image: %s}]}}", fate, image)
	}
	scale := func() string { return fmt.Sprint("replicas: ", random.IntN(6)) }
	strategy := func() string {
		switch kind {
		case "Deployment":
			return "strategy: " + pick("{type: Recreate, rollingUpdate: null}", "{type: RollingUpdate, rollingUpdate: {"+
				pick("maxSurge: 0, maxUnavailable: 1", "maxSurge: 1, maxUnavailable: 0", "maxSurge: 50%, maxUnavailable: 50%", "maxSurge: 25%, maxUnavailable: 25%")+"}}")
		case "StatefulSet":
			return "updateStrategy: " + pick("{type: OnDelete, rollingUpdate: null}", "{type: RollingUpdate, rollingUpdate: {partition: "+pick("0", "1", "3")+"}}")
		}
		return "updateStrategy: " + pick("{type: OnDelete, rollingUpdate: null}", "{type: RollingUpdate, rollingUpdate: {"+
			pick("maxSurge: 0, maxUnavailable: 1", "maxSurge: 1, maxUnavailable: 0")+"}}")
	}
	pause := func() string { return "paused: " + pick("true", "false") }
	edits := map[string][]func() string{
		"Deployment":  {template, scale, strategy, template, scale, pause},
		"StatefulSet": {template, scale, strategy, template, scale},
		"DaemonSet":   {template, strategy, template},
		"ReplicaSet":  {template, scale},
	}[kind]
	var fixed string
	if kind == "StatefulSet" {
		fixed = fmt.Sprintf("podManagementPolicy: %s, revisionHistoryLimit: %s", pick("OrderedReady", "Parallel"), pick("1", "10"))
	} else if kind != "ReplicaSet" {
		fixed = "revisionHistoryLimit: " + pick("1", "10")
	}
	create := func() string {
		return fmt.Sprintf("create %s web {spec: {%s, %s, %s}}", kind, template(), edits[1](), cmp.Or(fixed, "minReadySeconds: 0"))
	}

	c := &testCase{file: "random", name: fmt.Sprint("seed ", seed)}
	add := func(text string) { c.steps = append(c.steps, &step{text: text}) }
	add(create())
	for range 8 {
		switch random.IntN(10) {
		case 0:
			add(fmt.Sprintf("delete %s web %s", kind, pick("Background", "Foreground", "Orphan")))
			add(create())
		case 1, 2:
			add(fmt.Sprint("delete Pod #", random.IntN(6)))
		default:
			add(fmt.Sprintf("patch %s web {spec: {%s}}", kind, edits[random.IntN(len(edits))]()))
		}
	}
	add(fmt.Sprintf("delete %s web %s", kind, pick("Background", "Foreground", "Orphan")))
	return c
}
