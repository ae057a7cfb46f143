package passive

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/reconform/reconform/harness/internal/check/checks/finding"
	"github.com/reconform/reconform/harness/internal/check/probe"
	"github.com/reconform/reconform/harness/internal/observe/diagnose"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
)

// Panics finds that the operator has panicked or exited.
func Panics(p *probe.Probe) []finding.Problem {
	exit, _ := errors.AsType[*subject.Error](p.Sandbox.Err())
	panics := p.Sandbox.Panics()
	for _, logged := range panics {
		p.Sandbox.Redactor.KeepPathsIn(fmt.Sprint(diagnose.FindPanic(logged.Lines).Frames))
	}
	return panicProblems(panics, exit, p.Sandbox.Log(finding.MaxDetails))
}

// panicProblems names the first panic or, failing that, an exit with its last lines.
func panicProblems(panics []subject.Panic, exit *subject.Error, lastLines []string) []finding.Problem {
	if len(panics) == 0 {
		if exit == nil {
			return nil
		}
		return []finding.Problem{{Cause: "exit", Summary: "the operator exits", Details: append([]string{exit.Message}, lastLines...)}}
	}
	found := diagnose.FindPanic(panics[0].Lines)
	problem := finding.Problem{Cause: digits.ReplaceAllString(found.Message, ""), Summary: "the operator panics", Details: []string{found.Message}}
	if own, ok := found.Own(); ok {
		problem.Details = append(problem.Details, "in "+own.String())
		// The function and the line name the site. The path of its file differs between machines.
		named := closures.ReplaceAllString(own.Function, "")
		function := named[strings.LastIndexByte(named, '.')+1:]
		problem.Cause, problem.Summary = function+" "+path.Base(own.Place), fmt.Sprintf("the operator panics in %s (%s)", function, path.Base(own.Place))
	}
	if exit != nil {
		problem.Summary += ", and exits"
	}
	return []finding.Problem{problem}
}

var (
	digits = regexp.MustCompile(`0x[0-9a-f]+|\d+`)
	// closures is what Go appends to a function's name for the function literals in it.
	closures = regexp.MustCompile(`(\.(func)?\d+)+$`)
)
