package catalog

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/reports"
)

// Shard is the value of --shard I/N. Its zero value is the whole run.
type Shard struct{ index, count int }

// Type names the flag's value in the help.
func (s *Shard) Type() string { return "I/N" }

func (s *Shard) String() string {
	if s.count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.index, s.count)
}

// Set reads I/N.
func (s *Shard) Set(text string) error {
	index, count, _ := strings.Cut(text, "/")
	var indexErr, countErr error
	s.index, indexErr = strconv.Atoi(index)
	s.count, countErr = strconv.Atoi(count)
	if indexErr != nil || countErr != nil || s.index < 0 || s.index >= s.count {
		return errors.New("it takes I/N, with I from 0 to N-1")
	}
	return nil
}

// Take deals the jobs out in turn, which spreads each profile evenly. Replays stay with their scenario.
func (s *Shard) Take(jobs []runner.Job) ([]runner.Job, *reports.Shard) {
	if s.count == 0 {
		return jobs, nil
	}
	var taken []runner.Job
	digest := sha256.New()
	for i, job := range jobs {
		fmt.Fprintln(digest, job.ID())
		if i%s.count == s.index {
			taken = append(taken, job)
		}
	}
	return taken, &reports.Shard{Index: s.index, Count: s.count, Scenarios: len(jobs), Selection: fmt.Sprintf("%x", digest.Sum(nil)[:8])}
}

// Describe places a report among the shards of a run that splits its work by itself. It is nil for a whole run.
func (s *Shard) Describe(selection string) *reports.Shard {
	if s.count == 0 {
		return nil
	}
	return &reports.Shard{Index: s.index, Count: s.count, Selection: fmt.Sprintf("%.8x", sha256.Sum256([]byte(selection)))}
}
