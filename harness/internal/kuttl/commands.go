package kuttl

import (
	"fmt"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/kuttl/steps"
)

// kuttl repeats a TestAssert's commands until the step's time is up, and gives the last round only
// the time that is left. Its own error then tells of a timeout, and not of why the earlier rounds failed.

// commandRun is one run of a step's command.
type commandRun struct {
	// output is the end of what it printed.
	output []string
	// skippedRest says that it failed, with other commands still to come.
	skippedRest bool
}

// keptRuns is how many of the latest runs keep their output.
const keptRuns = 100

// readCommand follows a step's commands through a line of kuttl's log.
func (r *result) readCommand(text string) {
	last := len(r.runs) - 1
	switch {
	case strings.HasPrefix(text, "running command: "):
		if r.runs = append(r.runs, commandRun{}); last >= keptRuns {
			r.runs[last-keptRuns].output = nil
		}
	case last < 0:
	case strings.HasPrefix(text, "command failure, skipping "):
		r.runs[last].skippedRest = true
	default:
		output := r.runs[last].output
		r.runs[last].output = append(output[max(0, len(output)+1-maxLogLines):], text)
	}
}

// explainCommand says which of a TestAssert's commands has failed, and what it printed. kuttlError is kuttl's
// account of it, and mismatched says that an object is amiss too. The result is nil if no such command has run.
func explainCommand(step steps.Step, runs []commandRun, kuttlError string, mismatched bool) []string {
	if step.TestStep != nil {
		runs = runs[min(len(runs), len(step.TestStep.Commands)):]
	}
	if step.TestAssert == nil || len(step.TestAssert.Commands) == 0 || len(runs) == 0 {
		return nil
	}
	// A round ends at the first command that fails, or with the last command.
	var rounds [][]commandRun
	from := 0
	for i, run := range runs {
		if run.skippedRest || i+1-from == len(step.TestAssert.Commands) || i+1 == len(runs) {
			rounds, from = append(rounds, runs[from:i+1]), i+1
		}
	}
	round, outcome := rounds[len(rounds)-1], "failed"
	if _, status, failed := strings.Cut(kuttlError[strings.LastIndex(kuttlError, `"`)+1:], " failed, "); failed {
		outcome = "failed with " + status
	} else if len(rounds) == 1 {
		outcome = "did not end before the step's timeout"
	} else if round = rounds[len(rounds)-2]; mismatched && !round[len(round)-1].skippedRest {
		outcome = "may have failed too"
	}
	index, assert := len(round)-1, step.TestAssert
	what := "the script"
	if command := assert.Commands[index].Command; command != "" {
		what = "`" + strings.TrimSpace(command) + "`"
	}
	head := fmt.Sprintf("%s:%d: %s %s", assert.Source.File, assert.Source.LineOf(fieldpath.Of("commands").Index(index)), what, outcome)
	output := round[index].output
	if len(output) == 0 {
		return []string{head + ", with no output"}
	}
	lines := []string{head + ": " + output[len(output)-1]}
	if len(output) > 1 {
		lines = append(lines, "its output:", "  "+strings.Join(output, "\n  "))
	}
	return lines
}
