package clock

import (
	"errors"
	"slices"
	"time"
)

var errNotGo = errors.New("it is not a Go program")

// tree is a process with its descendants.
type tree struct {
	root int
	// isComplete says that the subject has sent a request. Until then it may be a shell, or a compiler.
	isComplete bool
	// known has those that were there at the latest look, the root first.
	known []*process
	// hasProgram says that one of them has been given the clock.
	hasProgram bool
}

// maxProcesses bounds the search among the descendants of a process that forks without end.
const maxProcesses = 32

func (t *tree) processes() []*process {
	if t.known == nil {
		t.refresh()
	}
	return t.known
}

// refresh reports whether the processes are the same as before.
func (t *tree) refresh() (isSame bool) {
	earlier := t.known
	t.known = nil
	for pids := []int{t.root}; len(pids) > 0 && len(t.known) < maxProcesses; pids = pids[1:] {
		p := &process{pid: pids[0]}
		if i := slices.IndexFunc(earlier, func(old *process) bool { return old.pid == p.pid }); i >= 0 {
			p = earlier[i]
		}
		children := p.children()
		p.isLeaf = children == nil
		t.known, pids = append(t.known, p), append(pids, children...)
	}
	for _, p := range earlier {
		if !slices.Contains(t.known, p) {
			p.close()
		}
	}
	return slices.Equal(earlier, t.known)
}

func (t *tree) isIdle() bool {
	return t.isComplete && !slices.ContainsFunc(t.known, (*process).isAwake) && t.refresh()
}

// runsForeignProgram is true while the subject runs a command that keeps real time. After a jump it would take that for one that hangs.
func (t *tree) runsForeignProgram() bool {
	return slices.ContainsFunc(t.known, func(p *process) bool { return p.isLeaf && p.isForeign })
}

// attach gives the clock to the Go programs that lack it. One that only wraps the subject for the harness has no need of it.
func (t *tree) attach(skipped, ahead time.Duration) error {
	if !t.isComplete {
		return nil
	}
	if !t.hasProgram {
		t.refresh()
	}
	for _, p := range t.known {
		if p.program != nil || p.isForeign || !p.isLeaf && p.isHarness() {
			continue
		}
		err := p.attach(skipped)
		switch {
		case err == nil:
			p.program.set(skipped, ahead)
			t.hasProgram = t.hasProgram || p.isLeaf
		case errors.Is(err, errNotGo):
			p.isForeign = true
		case p.hasEnded():
			return nil
		default:
			return err
		}
	}
	// A Go program that is running a command is no leaf. One that wraps an interpreter has no connection of its own.
	t.hasProgram = t.hasProgram || slices.ContainsFunc(t.moved(), (*process).hasSocket)
	if !t.hasProgram {
		return errNotGo
	}
	return nil
}

func (t *tree) moved() []*process {
	return slices.DeleteFunc(slices.Clone(t.known), func(p *process) bool { return p.program == nil })
}

func (t *tree) close() {
	for _, p := range t.known {
		p.close()
	}
	t.known = nil
}
