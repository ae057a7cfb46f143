package mutants

import (
	_ "embed"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/tools/mutants/rewrite"
)

//go:embed equivalent.txt
var equivalents string

// Sample says which of the mutants that a scenario reaches are tried.
type Sample struct {
	Size int
	Seed uint64
	// Only narrows the sample to the mutants whose description matches.
	Only *regexp.Regexp
}

// Draw returns the sample in the order of the source, and prints what it was drawn from.
func (t *Trial) Draw(s Sample, w io.Writer) ([]rewrite.Point, error) {
	var pool []rewrite.Point
	var unreached, equivalent int
	listed := strings.Split(equivalents, "\n")
	for _, p := range t.program.Points {
		switch {
		case p.Kind == rewrite.Statement:
		case !t.reaches(p):
			unreached++
		case slices.Contains(listed, withoutLine(p)):
			equivalent++
		default:
			pool = append(pool, p)
		}
	}
	rand.New(rand.NewPCG(s.Seed, 0)).Shuffle(len(pool), func(i, j int) { pool[i], pool[j] = pool[j], pool[i] })
	drawn := pool[:min(s.Size, len(pool))]
	slices.SortFunc(drawn, func(a, b rewrite.Point) int { return a.Number - b.Number })
	fmt.Fprintf(w, "--seed %d draws %d of %d mutants. That leaves out %d that no scenario reaches, and %d that change nothing.\n",
		s.Seed, len(drawn), len(pool), unreached, equivalent)
	drawn = slices.DeleteFunc(drawn, func(p rewrite.Point) bool { return !s.Only.MatchString(p.String()) })
	if len(drawn) == 0 {
		return nil, fmt.Errorf("no mutant of the sample matches %q", s.Only)
	}
	return drawn, nil
}

// withoutLine describes a mutant in a way that edits elsewhere in its file do not change.
func withoutLine(p rewrite.Point) string {
	return fmt.Sprintf("%s %s: %s %s", p.File, p.Function, p.Kind, p.Code)
}
