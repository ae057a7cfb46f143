package mutants

import (
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/reconform/reconform/fakes/reference"
	"github.com/reconform/reconform/harness/internal/catalog"
	"github.com/reconform/reconform/harness/internal/mutants/rewrite"
	"github.com/reconform/reconform/harness/internal/runner"
	"github.com/reconform/reconform/harness/internal/subject"
	"github.com/reconform/reconform/reports"
)

// trial has twenty mutants, and a scenario named a, b, ... for each reach.
func trial(reached ...reach) *Trial {
	t := &Trial{program: &rewrite.Program{}, reached: reached}
	for n := 1; n <= 20; n++ {
		t.program.Points = append(t.program.Points, rewrite.Point{Number: n, Kind: rewrite.Skip, File: "a.go", Line: n})
	}
	for i := range reached {
		scenario := &catalog.Scenario{Name: string(rune('a' + i)), Profile: &catalog.Profile{Name: "p"}}
		t.jobs = append(t.jobs, runner.ScenarioJob(scenario, &subject.Subject{Command: []string{"self"}}, time.Minute))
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
		"all pass":           {[]runner.Outcome{{}, {}}, "b 3s, a 3s", false, false},
		"one fails twice":    {[]runner.Outcome{failed, failed}, "b 3s, b 1m0s", true, false},
		"one fails once":     {[]runner.Outcome{failed, {}, {}}, "b 3s, b 1m0s, a 3s", false, false},
		"nothing is decided": {[]runner.Outcome{failed, broken}, "b 3s, b 1m0s", false, true},
	} {
		// b reaches more of the file than a does. In c the mutant makes no difference, and d never comes to it.
		tr := trial(reach{1: true}, reach{1: true, 2: true}, reach{-1: true}, reach{2: true})
		var ran []string
		killed, _, err := tr.try(tr.program.Points[0], func(job runner.Job) runner.Outcome {
			ran = append(ran, job.Name+" "+job.Timeout.String())
			return c.outcomes[len(ran)-1]
		})
		if got := strings.Join(ran, ", "); got != c.ran || killed != c.killed || (err != nil) != c.err {
			t.Errorf("%s: ran %s; killed: %t; error: %v", name, got, killed, err)
		}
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
