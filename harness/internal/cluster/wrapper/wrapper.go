// Package wrapper takes the place of kube-apiserver in someone else's test suite. It runs the real one, with the cluster fakes beside it.
//
// The real apiserver gets a port of its own. Connections to the suite's port are forwarded there only once the fakes are
// watching. So a suite that has seen a healthy apiserver has the fakes too, and cannot pass without them.
package wrapper

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/reconform/reconform/fakes/cluster"
	"github.com/reconform/reconform/harness/internal/base/proc"
	"github.com/reconform/reconform/internal/socket"
)

const (
	// stopGrace is less than the 20 seconds that envtest waits.
	stopGrace      = 15 * time.Second
	parentInterval = 500 * time.Millisecond
)

// Options describes a run.
type Options struct {
	// Program is the real kube-apiserver, and Args are those that the suite has given.
	Program string
	Args    []string
	Fakes   cluster.Options
	// Log gets the apiserver's output.
	Log io.Writer
}

// Run serves until ctx ends, or the process that started this one does. An apiserver that ends by itself is an error.
func Run(ctx context.Context, o Options) (err error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go whenOrphaned(ctx, os.Getppid(), stop)

	workspace, err := proc.NewWorkspace()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, workspace.Close()) }()
	dir, err := workspace.NewDir("apiserver")
	if err != nil {
		return err
	}
	port, err := proc.ReservePort()
	if err != nil {
		return err
	}
	defer port.Release()
	s := newServer(o.Args, strconv.Itoa(port.Number), rand.Text())
	if err := s.admitFakes(dir, o.Fakes); err != nil {
		return err
	}
	// The port is taken at once, or one of the apiserver's connections to etcd could take it.
	listener, err := socket.Listen("tcp", s.public)
	if err != nil {
		return err
	}
	defer listener.Close()
	log := &proc.Log{OnLine: func(line string) { fmt.Fprintln(o.Log, line) }}
	process, err := workspace.Start(exec.Command(o.Program, s.args...), log)
	if err != nil {
		return err
	}
	defer process.Stop(stopGrace)

	alive, died := context.WithCancelCause(ctx)
	defer died(nil)
	go func() { died(fmt.Errorf("kube-apiserver has ended: %s", process.State())) }()
	err = serve(alive, listener, s, o.Fakes)
	if ctx.Err() != nil {
		return nil
	}
	return cmp.Or(context.Cause(alive), err)
}

// whenOrphaned calls stop once the parent has gone. A suite that panics or is killed does not stop its apiserver.
func whenOrphaned(ctx context.Context, parent int, stop func()) {
	wait.UntilWithContext(ctx, func(context.Context) {
		if os.Getppid() != parent {
			stop()
		}
	}, parentInterval)
}

// serve starts the fakes, and then forwards the suite's connections. At its return no connection is left for the apiserver to wait for.
func serve(ctx context.Context, listener net.Listener, s *server, fakes cluster.Options) error {
	config, err := s.awaitReady(ctx)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	awaitFakes, err := cluster.Start(ctx, config, fakes)
	if err != nil {
		return err
	}
	err = forward(ctx, listener, s.private)
	stop()
	awaitFakes()
	return err
}

// forward passes TCP on unread, so TLS and the suite's client certificates reach the apiserver as they are.
func forward(ctx context.Context, listener net.Listener, to string) error {
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	for {
		client, err := listener.Accept()
		if err != nil {
			return err
		}
		go func() {
			apiserver, err := new(net.Dialer).DialContext(ctx, "tcp", to)
			if err != nil {
				client.Close()
				return
			}
			socket.Join(ctx, client, apiserver)
		}()
	}
}
