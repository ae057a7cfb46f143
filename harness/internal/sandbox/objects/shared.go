package objects

import (
	"cmp"
	"context"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/reconform/reconform/harness/internal/base/netns"
	"github.com/reconform/reconform/harness/internal/base/proc"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
)

// Shared describes the subject of a subject file that serves all sandboxes of a host, as a project's operator does.
type Shared struct {
	Subject *subject.Subject
	// Namespace is what its templates get. It must exist.
	Namespace string
	// RestartParams are its parameters at every start but the first.
	RestartParams map[string]string
	// Isolated gives it mount and network namespaces of its own.
	Isolated bool
}

// Start starts the subject with its dependencies, and returns when it is idle. stop is to be called even after an error.
func (s Shared) Start(ctx context.Context, h *sandbox.Host) (_ *subject.Process, stop func(), _ error) {
	backstage, err := h.OpenBackstage(sandbox.Options{Namespace: s.Namespace})
	if err != nil {
		return nil, func() {}, err
	}
	file := *s.Subject
	file.PrivateNetwork = file.PrivateNetwork || s.Isolated
	file.Ready.MaySleep = true
	c := &controller{set: Of(backstage), name: "subject", file: &file, ports: map[string]*proc.Port{}, isContained: s.Isolated}
	launch := func(ctx context.Context, p *subject.Process) (subject.Launch, error) {
		l, err := c.Launch(ctx, p)
		c.spec.Params = s.RestartParams
		return l, err
	}
	c.process = h.AddShared(subject.Options{Name: file.Name, Launcher: subject.LauncherFunc(launch), User: c.user()})
	// Its watches are recorded as they are after the narrowing, since they show where its inputs have to go.
	c.process.Sender.Chain = slices.Insert(c.process.Sender.Chain, 0, tap.Interceptor(tap.InterceptorFunc(c.confine)))
	stop = func() {
		c.Remove()
		backstage.Close()
	}
	if err := startAndSettle(ctx, h, c.process); err != nil {
		return c.process, stop, err
	}
	for _, holder := range Handlers[snapshot.Holder](c.set) {
		if err := h.AddHolder(holder); err != nil {
			return c.process, stop, err
		}
	}
	return c.process, stop, nil
}

func startAndSettle(ctx context.Context, h *sandbox.Host, p *subject.Process) error {
	s, err := h.Open(sandbox.Options{Scope: sandbox.WholeHost})
	if err != nil {
		return err
	}
	defer s.Close()
	if err := p.Start(ctx); err != nil {
		return err
	}
	s.AwaitReady(ctx)
	s.AwaitControllers(ctx)
	return cmp.Or(context.Cause(ctx), s.Err())
}

// contain lets the command see its own scratch files, and read only its program and the subject file's folder.
func (c *controller) contain(cmd *exec.Cmd, network netns.Config) (netns.Contained, error) {
	if cmd.Err != nil {
		return nil, cmd.Err
	}
	mounts := []netns.Mount{{Source: c.set.Dir, Target: c.set.Dir, Writable: true}}
	for _, path := range slices.Compact([]string{c.file.Dir, c.file.Bin, cmd.Path}) {
		if filepath.IsAbs(path) {
			mounts = append(mounts, netns.Mount{Source: path, Target: path})
		}
	}
	cmd.Env = append(cmd.Env, "TMPDIR=/tmp")
	return netns.Contain(cmd, network, netns.Container{Hostname: c.name, Files: netns.Files{Mounts: mounts}, Reached: c.process.NoteReach})
}
