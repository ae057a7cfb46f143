package rewrite

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reconform/reconform/internal/mutant"
)

func TestEachMutantChangesOneThing(t *testing.T) {
	program, err := Build(t.Context(), "./testdata/sample", []string{"testdata/sample/main.go"}, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	run := func(env string) string {
		cmd := exec.CommandContext(t.Context(), program.Path)
		cmd.Env = []string{env}
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", env, err, out)
		}
		return strings.TrimSpace(string(out))
	}
	const sound = "5 map[resourceVersion:7] refused"
	log := filepath.Join(t.TempDir(), "log")
	if got := run(mutant.LogVariable + "=" + log); got != sound {
		t.Fatalf("with no mutant it prints %q", got)
	}
	text, err := os.ReadFile(log)
	if err != nil {
		t.Fatal(err)
	}

	var got []string
	for _, p := range program.Points {
		reach := "unreached"
		if lines := strings.Fields(string(text)); slices.Contains(lines, fmt.Sprint(p.Number)) {
			reach = "reached"
		} else if slices.Contains(lines, fmt.Sprint(-p.Number)) {
			reach = "idle"
		}
		if p.Kind != Statement {
			got = append(got, fmt.Sprintf("%d %s %s, %s: %s", p.Line, p.Kind, p.Code, reach, run(fmt.Sprint(mutant.Variable, "=", p.Number))))
		} else if reach != "reached" {
			got = append(got, fmt.Sprintf("%d %s is not reached", p.Line, p.Code))
		}
	}
	want := []string{
		"11 skip total += 5, reached: 0 map[resourceVersion:7] refused",
		"12 negate small && even, reached: -1 map[resourceVersion:7] refused",
		"12 drop small, idle: " + sound,
		"12 drop even, reached: -1 map[resourceVersion:7] refused",
		"13 total = -1 is not reached",
		"13 skip total = -1, unreached: " + sound,
		`15 drop "resourceVersion", reached: 5 map[:7] refused`,
		"19 skip veto, reached: 5 map[resourceVersion:7] <nil>",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
