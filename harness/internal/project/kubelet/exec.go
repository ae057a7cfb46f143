package kubelet

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/creack/pty"
	"k8s.io/cri-streaming/pkg/streaming/remotecommand"

	"github.com/reconform/reconform/harness/internal/base/netns"
)

// streams are a process's input and outputs. Each may be nil.
type streams struct {
	in        io.Reader
	out, errs io.Writer
	// terminal puts a terminal in between, which has the sizes that come in.
	terminal bool
	sizes    <-chan remotecommand.TerminalSize
}

// exec runs a further process in the container, and returns its exit code.
func (c *container) exec(ctx context.Context, args []string, s streams) (int, error) {
	in := c.latest()
	if in == nil || len(args) == 0 {
		return 0, fmt.Errorf("%s is not running, or there is no command", c)
	}
	command := in.command
	command.Files, command.Program, command.Args = nil, args[0], args
	drained := make(chan struct{})
	process, err := c.spawn(command, s, func() { close(drained) })
	if err != nil {
		return 0, err
	}
	defer context.AfterFunc(ctx, func() { process.Signal(syscall.SIGKILL) })()
	code := process.Wait()
	<-drained
	return code, ctx.Err()
}

// spawned is a process whose output is being read.
type spawned struct {
	netns.Process
	// ours are this side's ends of its standard files.
	ours []*os.File
}

// drainTime bounds the wait for output that a background process holds open.
const drainTime = time.Second

func (p spawned) Wait() int {
	code := p.Process.Wait()
	for _, file := range p.ours {
		_ = file.SetDeadline(time.Now().Add(drainTime)) // It may be closed by now.
	}
	return code
}

// spawn starts a process in the Pod, and calls drained when its output has ended.
func (c *container) spawn(command netns.Command, s streams, drained func()) (netns.Process, error) {
	input, outputs, err := s.open(&command)
	defer func() {
		for _, theirs := range command.Stdio {
			theirs.Close()
		}
	}()
	p := spawned{ours: []*os.File{input}}
	for file := range outputs {
		p.ours = append(p.ours, file)
	}
	if err == nil {
		p.Process, err = c.w.sandbox.Start(command)
	}
	if err != nil {
		for _, file := range p.ours {
			file.Close()
		}
		return nil, err
	}
	go s.feed(input)
	var copying sync.WaitGroup
	for file, to := range outputs {
		copying.Go(func() {
			defer file.Close()
			_, _ = io.Copy(to, file) // However it ends, there is no more.
		})
	}
	go func() {
		copying.Wait()
		drained()
	}()
	return p, nil
}

// open fills in a command's standard files. It returns this side's ends, and where each output goes.
func (s streams) open(command *netns.Command) (input *os.File, outputs map[*os.File]io.Writer, err error) {
	orDiscard := func(w io.Writer) io.Writer {
		if w == nil {
			return io.Discard
		}
		return w
	}
	if command.Terminal = s.terminal; s.terminal {
		master, terminal, err := pty.Open()
		command.Stdio = [3]*os.File{terminal, terminal, terminal}
		return master, map[*os.File]io.Writer{master: orDiscard(s.out)}, err
	}
	var out, errs *os.File
	var inErr, outErr, errsErr error
	command.Stdio[0], input, inErr = os.Pipe()
	out, command.Stdio[1], outErr = os.Pipe()
	outputs, command.Stdio[2] = map[*os.File]io.Writer{out: orDiscard(s.out)}, command.Stdio[1]
	// With one pipe for both, their lines keep their order.
	if s.errs != s.out {
		errs, command.Stdio[2], errsErr = os.Pipe()
		outputs[errs] = orDiscard(s.errs)
	}
	return input, outputs, errors.Join(inErr, outErr, errsErr)
}

func (s streams) feed(input *os.File) {
	if !s.terminal {
		defer input.Close()
	}
	if s.sizes != nil {
		go func() {
			for size := range s.sizes {
				_ = pty.Setsize(input, &pty.Winsize{Rows: size.Height, Cols: size.Width}) // The process may have ended.
			}
		}()
	}
	if s.in != nil {
		_, _ = io.Copy(input, s.in) // A process need not read all of it.
	}
}
