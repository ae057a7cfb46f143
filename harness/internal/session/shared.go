package session

import (
	"context"
	"os"
	"os/exec"
	"slices"
)

// SharedOptions describes a subject that serves every session, as a kuttl suite's background command does.
type SharedOptions struct {
	Name string
	// Command makes the command for each start. It is nil for a subject that
	// runs in this process and only needs the Identity.
	Command func(*Identity) (*exec.Cmd, error)
	// User is who the apiserver takes it for; by default an administrator.
	User string
	// Excuse, if set, is asked about each unexpected exit, and may keep it from failing the sessions.
	Excuse func(*os.ProcessState) bool
}

// AddShared registers a shared subject, without starting it. If it exits
// unasked, every session fails, later ones too.
func (h *Hub) AddShared(o SharedOptions) *Process {
	p := h.newProcess(o.Name, nil)
	p.user, p.excuse = o.User, o.Excuse
	p.prepare = func(context.Context) (*launch, error) {
		cmd, err := o.Command(p.Identity)
		return &launch{cmd: cmd}, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.shared = append(h.shared, p)
	return p
}

// Shared returns the shared subjects.
func (h *Hub) Shared() []*Process {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.shared)
}

// SharedErr says why a shared subject has failed, or is nil.
func (h *Hub) SharedErr() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.sharedErr
}

func (h *Hub) failShared(err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.sharedErr == nil {
		h.sharedErr = err
	}
}

// Log returns up to n of the process's last lines.
func (p *Process) Log(n int) []string { return p.log.Last(n) }

// Revive forgets what has happened to the shared subjects, and starts again those that have exited.
func (h *Hub) Revive(ctx context.Context) error {
	h.mu.Lock()
	h.sharedErr = nil
	h.mu.Unlock()
	for _, p := range h.Shared() {
		p.mu.Lock()
		p.panicked = ""
		exited := len(p.exits) > 0 && !p.exits[len(p.exits)-1].Expected
		p.mu.Unlock()
		if exited {
			if err := p.Start(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}
