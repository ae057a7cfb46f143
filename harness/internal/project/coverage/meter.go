// Package coverage measures which of an operator's statements a run reaches, over all its copies and restarts.
//
// A program that was built with -cover writes its counters only when it exits in order, and the harness often kills the operator.
// So the counters are also read from its memory, which needs no code in the program and wakes none of its threads.
package coverage

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/tools/cover"

	"github.com/reconform/reconform/harness/internal/base/proc"
	"github.com/reconform/reconform/reports"
)

// Meter collects the counters of one program. It is safe for concurrent use.
type Meter struct {
	// Dir is to be the program's GOCOVERDIR.
	Dir string

	workspace *proc.Workspace
	memory    *memory
	modules   []module

	mu sync.Mutex
	// seen is the union of all that has been read from memory.
	seen     counters
	cutShort int
}

// New prepares to measure a program whose source is in the module of sourceDir. The Meter must be closed.
func New(ctx context.Context, program, sourceDir string) (_ *Meter, err error) {
	m := &Meter{}
	if m.modules, err = mainModules(ctx, sourceDir); err != nil {
		return nil, err
	}
	if m.memory, err = newMemory(program); err != nil {
		return nil, err
	}
	if m.workspace, err = proc.NewWorkspace(); err != nil {
		return nil, err
	}
	if m.Dir, err = m.workspace.NewDir("coverage"); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

// Close removes what was collected.
func (m *Meter) Close() error { return m.workspace.Close() }

// Sample adds the counters of the program, which is the process pid or one of its descendants. It reports whether they could be read.
func (m *Meter) Sample(pid int) bool {
	now, err := m.memory.read(pid)
	if err != nil {
		return false
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.seen = m.seen.union(now)
	return true
}

// Missed notes that a process has ended with its last counters neither written nor read.
func (m *Meter) Missed() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.cutShort++
}

// Statements says what has been reached. The processes should have ended, since only then do they write their last counters.
func (m *Meter) Statements(ctx context.Context) (*reports.Statements, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := m.seen.writeTo(m.Dir); err != nil {
		return nil, err
	}
	path := filepath.Join(m.Dir, "profile")
	if _, err := runGo(ctx, m.Dir, "tool", "covdata", "textfmt", "-i=.", "-o="+path); err != nil {
		return nil, err
	}
	profiles, err := cover.ParseProfiles(path)
	if err != nil {
		return nil, err
	}
	functions, err := ownFunctions(profiles, m.modules)
	if err != nil {
		return nil, err
	}
	return &reports.Statements{CutShort: m.cutShort, Functions: functions}, nil
}

func runGo(ctx context.Context, dir string, args ...string) ([]byte, error) {
	var problems strings.Builder
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Stderr = dir, &problems
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("`go %s %s` failed (%w): %s", args[0], args[1], err, strings.TrimSpace(problems.String()))
	}
	return output, nil
}
