// Package recorded records what another driver writes, sends those writes again, and stores them as a kuttl case.
package recorded

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/engine/driver"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/reports"
)

// Script is a driver.Paced that sends recorded writes. Each is a step.
type Script struct {
	Requests []v1alpha1.RecordedRequest

	// states has the one after each request in the run that was recorded, if they are known.
	states []*snapshot.State
	pace   driver.Pacer
	// unchecked is a step that the next one follows at once.
	unchecked string
}

// PacedBy has to be called before Drive.
func (s Script) PacedBy(pace driver.Pacer) driver.Driver {
	s.pace = pace
	return s
}

// Original is the state after the request with an index.
func (s Script) Original(pause int) *snapshot.State {
	if pause >= len(s.states) {
		return nil
	}
	return s.states[pause]
}

// RunsCommands is false: only the writes of a command are sent again.
func (Script) RunsCommands() bool { return false }

// WithoutChecks leaves out the pause after a step.
func (s Script) WithoutChecks(step string) (_ driver.Driver, ok bool) {
	s.unchecked = step
	return s, true
}

// Drive sends the requests until one is refused, or the pacer has seen enough.
func (s Script) Drive(ctx context.Context, place *sandbox.Sandbox, o driver.Observer) (*reports.Failure, error) {
	client, err := newClient(place.Harness.Config())
	if err != nil {
		return nil, err
	}
	last := 0
	for i, request := range s.Requests {
		last = i
		place.Trace.BeginStep("harness", s.tracedStep(i))
		err := client.send(ctx, request)
		if refusal, ok := errors.AsType[refusal](err); ok {
			return &reports.Failure{Step: s.step(i), Message: fmt.Sprintf("%s was refused: %s", s.describe(i), refusal)}, nil
		} else if err != nil {
			return nil, err
		}
		if s.step(i) == s.unchecked {
			continue
		}
		if goOn, err := s.pace(ctx, place, s.pause(i)); err != nil {
			return nil, err
		} else if !goOn {
			break
		}
	}
	problems, err := o.Finished(ctx)
	if problems == nil {
		return nil, err
	}
	return &reports.Failure{Step: s.step(last), Message: strings.Join(append(problems, "This is after "+s.describe(last)+"."), "\n")}, err
}

func (s Script) step(i int) string {
	return fmt.Sprintf("%d-%s", i+1, strings.ToLower(s.Requests[i].Method))
}

// tracedStep takes the deletions with which a test ends for its cleanup.
func (s Script) tracedStep(i int) string {
	if slices.ContainsFunc(s.Requests[i:], func(r v1alpha1.RecordedRequest) bool { return !isDeletion(r) }) {
		return s.step(i)
	}
	return trace.Cleanup
}

func (s Script) describe(i int) string {
	return fmt.Sprintf("the test's write %d (%s %s)", i+1, s.Requests[i].Method, pathOf(s.Requests[i]))
}

func (s Script) pause(i int) driver.Pause {
	last, deleted := i == len(s.Requests)-1, isDeletion(s.Requests[i])
	deletes := !last && isDeletion(s.Requests[i+1])
	return driver.Pause{
		Index: i, Took: s.Requests[i].Wait.Duration,
		BeforeTeardown: last || deletes && !deleted, AfterTeardown: deleted && !deletes,
	}
}

func pathOf(r v1alpha1.RecordedRequest) string {
	path, _, _ := strings.Cut(r.Path, "?")
	return path
}

func isDeletion(r v1alpha1.RecordedRequest) bool {
	return r.Method == http.MethodDelete || r.Method == http.MethodPost && strings.HasSuffix(pathOf(r), "/eviction")
}
