package mutants

import (
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/fakes/reference"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/profile/catalog"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
	"github.com/reconform/reconform/harness/tools/mutants/rewrite"
	"github.com/reconform/reconform/internal/mutant"
	"github.com/reconform/reconform/reports"
)

// trial has twenty mutants, and a scenario named a, b, ... for each reach.
func trial(reached ...reach) *Trial {
	t := &Trial{program: &rewrite.Program{}, reached: reached, scenarios: map[string]*catalog.Scenario{}}
	for n := 1; n <= 20; n++ {
		t.program.Points = append(t.program.Points, rewrite.Point{Number: n, Kind: rewrite.Skip, File: "a.go", Line: n})
	}
	for i := range reached {
		scenario := &catalog.Scenario{Name: string(rune('a' + i)), Profile: &catalog.Profile{Name: "p"}}
		t.scenarios[scenario.ID()] = scenario
		t.jobs = append(t.jobs, scenario.Job(&subject.Subject{Command: []string{"self"}}, time.Minute))
	}
	return t
}

func TestOnlyASecondFailureKills(t *testing.T) {
	failed, broken := runner.Outcome{Failure: &reports.Failure{Step: "1"}}, runner.Outcome{Error: "no apiserver"}
	for name, c := range map[string]struct {
		outcomes    []runner.Outcome
		ran         string
		killed, err bool
	}{
		"it passes":          {[]runner.Outcome{{}}, "3s", false, false},
		"it fails twice":     {[]runner.Outcome{failed, failed}, "3s 1m0s", true, false},
		"it fails once":      {[]runner.Outcome{failed, {}}, "3s 1m0s", false, false},
		"nothing is decided": {[]runner.Outcome{failed, broken}, "3s 1m0s", false, true},
	} {
		var ran []string
		h := trial(reach{1: true}).newHunt(func(job runner.Job) runner.Outcome {
			ran = append(ran, job.Timeout.String())
			return c.outcomes[len(ran)-1]
		}, io.Discard)
		h.sift(0, h.program.Points[:1])
		if got := strings.Join(ran, " "); got != c.ran || h.dead.Has(1) != c.killed || (h.errs != nil) != c.err {
			t.Errorf("%s: ran %s; killed: %v; errors: %v", name, got, h.dead, h.errs)
		}
	}
}

func TestOfManyMutantsOnlyThoseDieThatFailAlone(t *testing.T) {
	h := trial(reach{}).newHunt(func(job runner.Job) (o runner.Outcome) {
		if on := sets.New(strings.Fields(job.Sandbox.Subject.Env[mutant.Variable])...); on.HasAny("3", "17") || on.HasAll("8", "12") {
			o.Failure = &reports.Failure{}
		}
		return o
	}, io.Discard)
	if h.sift(0, h.program.Points); !h.dead.Equal(sets.New(3, 17)) {
		t.Errorf("killed %v", sets.List(h.dead))
	}
}

func TestTheScenarioThatReachesMostOfTheFileComesFirst(t *testing.T) {
	// In the third the mutant makes no difference, and the fourth never comes to it.
	tr := trial(reach{1: true}, reach{1: true, 2: true}, reach{-1: true}, reach{2: true})
	if got := tr.jobsFor(tr.program.Points[0]); !slices.Equal(got, []int{1, 0}) {
		t.Errorf("got %v", got)
	}
}

func TestTheSeedDecidesASampleOfWhatIsReached(t *testing.T) {
	tr := trial(reach{1: true, 2: true, 3: true, 4: true, 5: true}, reach{-6: true, 7: true, 8: true})
	draw := func(size int, seed uint64) []rewrite.Point {
		drawn, err := tr.Draw(Sample{Size: size, Seed: seed, Only: regexp.MustCompile("")}, io.Discard)
		if err != nil {
			t.Fatal(err)
		}
		return drawn
	}
	if all := draw(100, 1); !slices.Equal(all, tr.program.Points[:8]) {
		t.Errorf("a large sample is %v", all)
	}
	if first := draw(4, 1); len(first) != 4 || !slices.Equal(first, draw(4, 1)) || slices.Equal(first, draw(4, 2)) {
		t.Errorf("seed 1 draws %v and then %v, and seed 2 draws %v", first, draw(4, 1), draw(4, 2))
	}
}

func TestEachEquivalentNamesOneMutant(t *testing.T) {
	t.Chdir("../../..")
	files, err := sourceFiles(os.DirFS("."), []reference.Controller{{Name: "applyset"}, {Name: "ingress"}, {Name: "operator"}, {Name: "syncagent"}})
	if err != nil {
		t.Fatal(err)
	}
	count := map[string]int{}
	for _, name := range files {
		_, points, err := rewrite.File(name, 1)
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range points {
			count[withoutLine(p)]++
		}
	}
	for line := range strings.SplitSeq(equivalents, "\n") {
		if line != "" && line[0] != '#' && count[line] != 1 {
			t.Errorf("equivalent.txt: %d mutants are %q", count[line], line)
		}
	}
}
