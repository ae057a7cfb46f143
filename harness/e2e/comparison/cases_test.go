package comparison

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/reconform/reconform/fakes/cluster"
)

type testCase struct {
	file, name string
	steps      []*step
}

type step struct {
	text    string
	changes []string // "+ " or "- " and a brief description
}

func (c *testCase) alone() bool { return strings.HasSuffix(c.name, "(alone)") }

func readCases(t *testing.T) (cases []*testCase) {
	files, err := filepath.Glob("testdata/*.txt")
	must(t, err)
	for _, file := range files {
		text, err := os.ReadFile(file)
		must(t, err)
		var c *testCase
		for line := range strings.Lines(string(text)) {
			switch trimmed := strings.TrimSpace(line); {
			case trimmed == "":
			case strings.HasPrefix(line, "=== "):
				c = &testCase{file: file, name: trimmed[len("=== "):]}
				cases = append(cases, c)
			case strings.HasPrefix(line, " "):
				last := c.steps[len(c.steps)-1]
				last.changes = append(last.changes, trimmed)
			default:
				c.steps = append(c.steps, &step{text: trimmed})
			}
		}
	}
	return cases
}

// runAll runs cases side by side, and then those that must be alone. Those leave Nodes and classes as they found them.
func runAll(t *testing.T, cases []*testCase, atOnce int, run func(*testing.T, *testCase)) {
	var running sync.WaitGroup
	slots := make(chan struct{}, atOnce)
	for _, alone := range []bool{false, true} {
		for _, c := range cases {
			if c.alone() != alone {
				continue
			}
			slots <- struct{}{}
			running.Go(func() {
				defer func() { <-slots }()
				t.Run(strings.TrimSuffix(filepath.Base(c.file), ".txt")+"/"+c.name, func(t *testing.T) { run(t, c) })
			})
			if alone {
				running.Wait()
			}
		}
		running.Wait()
	}
}

var namespaces atomic.Int32

// play carries out a case on some clusters. After each step it waits until
// they have been quiet for a time in a state to which judge has no objection.
func play(t *testing.T, c *testCase, clusters []*testCluster, quiet time.Duration, judge func(*step, [][]description) error, passed func(*step, [][]description)) {
	namespace := fmt.Sprintf("case-%d", namespaces.Add(1))
	scopes := []string{namespace}
	if c.alone() {
		scopes = append(scopes, "")
	}
	for _, cl := range clusters {
		must(t, cl.perform(t.Context(), namespace, "create Namespace $NS"))
		must(t, eventually(t.Context(), func() error {
			if objects, _ := cl.view(namespace); len(objects) < 3 {
				return errors.New("the namespace lacks its ServiceAccount or its root CA")
			}
			return nil
		}))
	}
	for i, s := range c.steps {
		action, goOn := strings.CutSuffix(s.text, " &")
		fail := func(err error) {
			var story strings.Builder
			for _, s := range c.steps[:i+1] {
				story.WriteString(s.text + "\n")
			}
			t.Fatalf("after\n%s\n%v", &story, err)
		}
		for _, cl := range clusters {
			if err := cl.perform(t.Context(), namespace, action); err != nil {
				fail(fmt.Errorf("on %s: %w", cl.name, err))
			}
		}
		if goOn {
			continue
		}
		acted := time.Now()
		var judged time.Time
		var verdict error
		states := make([][]description, len(clusters))
		if err := eventually(t.Context(), func() error {
			views, latest := make([][]object, len(clusters)), acted
			for i, cl := range clusters {
				var changed time.Time
				if views[i], changed = cl.view(scopes...); changed.After(latest) {
					latest = changed
				}
			}
			if time.Since(latest) < quiet {
				return errors.Join(errors.New("the objects keep changing"), verdict)
			}
			if !latest.Equal(judged) {
				for i, cl := range clusters {
					states[i] = cl.describe(views[i])
				}
				judged, verdict = latest, judge(s, states)
			}
			return verdict
		}); err != nil {
			fail(err)
		}
		passed(s, states)
	}
}

func briefs(state []description) (lines []string) {
	for _, d := range state {
		lines = append(lines, d.brief)
	}
	return lines
}

// givens is the state before a case's first step.
func givens(c *testCase) []string {
	lines := []string{"ConfigMap kube-root-ca.crt [ca.crt:given]", "Namespace $NS phase=Active", "ServiceAccount default"}
	if c.alone() {
		lines = append(lines, "ClusterRole admin", "ClusterRole edit", "ClusterRole view", "Node kind-control-plane", "StorageClass standard default=true")
		for _, name := range []string{"default", "kube-node-lease", "kube-public", "kube-system"} {
			lines = append(lines, "Namespace "+name+" phase=Active")
		}
	}
	return lines
}

// changesFrom lists the lines that go and come between two states.
func changesFrom(before, after []string) (changes []string) {
	after = slices.Clone(after)
	for _, line := range slices.Sorted(slices.Values(before)) {
		if i := slices.Index(after, line); i >= 0 {
			after = slices.Delete(after, i, i+1)
		} else {
			changes = append(changes, "- "+line)
		}
	}
	for _, line := range slices.Sorted(slices.Values(after)) {
		changes = append(changes, "+ "+line)
	}
	return changes
}

func TestFakesDoAsRecorded(t *testing.T) {
	fakes := startCluster(t, "the fakes", cluster.Options{Features: cluster.AllFeatures})
	runAll(t, readCases(t), 16, func(t *testing.T, c *testCase) {
		if strings.HasSuffix(c.name, "(before 1.37)") && fakes.version.AtLeast(version.MajorMinor(1, 37)) {
			t.Skip("Kubernetes itself has changed")
		}
		before := givens(c)
		play(t, c, []*testCluster{fakes}, 50*time.Millisecond, func(s *step, states [][]description) error {
			if diff := cmp.Diff(s.changes, changesFrom(before, briefs(states[0]))); diff != "" {
				return fmt.Errorf("the changes differ (-recorded +fakes):\n%s", diff)
			}
			return nil
		}, func(_ *step, states [][]description) { before = briefs(states[0]) })
	})
}
