// Package mutant is what the rewritten reference controllers call under `make mutants`. It switches mutants on,
// or notes which points of the code a run reaches. No source file of a controller imports it.
package mutant

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

const (
	// Variable holds the numbers of the mutants to switch on, with spaces between them. Numbers start at 1.
	Variable = "RECONFORM_MUTANT"
	// LogVariable names a file that gets a line for each point reached. The line is the point's
	// number, negated if a mutant there would have made no difference at that moment.
	LogVariable = "RECONFORM_MUTANT_LOG"

	// maxStrikes ends a mutant that has made a loop endless, before it fills the memory.
	maxStrikes = 1_000_000
)

var (
	chosen  = numbers(os.Getenv(Variable))
	logPath = os.Getenv(LogVariable)
	logged  sync.Map
	strikes atomic.Int64
)

func numbers(list string) map[int]bool {
	found := map[int]bool{}
	for word := range strings.FieldsSeq(list) {
		number, _ := strconv.Atoi(word) // No mutant has the number 0.
		found[number] = true
	}
	return found
}

// Reach notes that a point was reached. It writes at once, because scenarios kill their subjects.
func Reach(point int) {
	if logPath == "" {
		return
	}
	if _, known := logged.LoadOrStore(point, true); known {
		return
	}
	log, err := os.OpenFile(logPath, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err == nil {
		defer log.Close()
		_, err = fmt.Fprintln(log, point)
	}
	if err != nil {
		panic(err)
	}
}

// On reports whether the mutant at this point is switched on.
func On(point int) bool {
	Reach(point)
	if chosen[point] && strikes.Add(1) > maxStrikes {
		panic("the mutant is in an endless loop")
	}
	return chosen[point]
}

// Negate returns the condition, or its opposite for the chosen mutant.
func Negate(point int, condition bool) bool { return condition != On(point) }

// Drop returns an operand of && or ||. For the chosen mutant it returns neutral, which leaves the decision to the other operand.
func Drop(point int, neutral, operand bool) bool {
	if operand == neutral {
		Reach(-point)
		return operand
	}
	return Negate(point, operand)
}

// Zero returns the value, or the zero value for the chosen mutant.
func Zero[T any](point int, value T) (zero T) {
	if On(point) {
		return zero
	}
	return value
}

// Omit returns a variadic argument, or none for the chosen mutant.
func Omit[T any](point int, argument T) []T { return Zero(point, []T{argument}) }
