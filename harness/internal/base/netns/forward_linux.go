package netns

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"sync"

	"github.com/reconform/reconform/internal/socket"
)

type endpoint struct{ network, address string }

func loopback(port int) endpoint {
	return endpoint{"tcp4", fmt.Sprintf("127.0.0.1:%d", port)}
}

// forwarder joins TCP ports to the Unix sockets of one directory.
type forwarder struct {
	path    string
	dir     *os.File
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
}

func newForwarder(path string) (*forwarder, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	dir, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	return &forwarder{path: path, dir: dir, ctx: ctx, cancel: cancel}, nil
}

// socket names a socket by way of the open directory, because the kernel takes
// only 107 bytes of a socket's path.
func (f *forwarder) socket(direction string, port int) endpoint {
	return endpoint{"unix", fmt.Sprintf("/proc/self/fd/%d/%s-%d", f.dir.Fd(), direction, port)}
}

// forward listens on from and carries each connection to to, until stop.
func (f *forwarder) forward(from, to endpoint) error {
	return f.serve(from, func(net.Conn) (net.Conn, error) { return f.dial(to) })
}

func (f *forwarder) dial(to endpoint) (net.Conn, error) {
	return new(net.Dialer).DialContext(f.ctx, to.network, to.address)
}

// serve listens on from, and joins each connection to the one that connect opens for it.
func (f *forwarder) serve(from endpoint, connect func(near net.Conn) (net.Conn, error)) error {
	listener, err := socket.Listen(from.network, from.address)
	if err != nil {
		return err
	}
	f.running.Go(func() {
		<-f.ctx.Done()
		listener.Close()
	})
	f.running.Go(func() {
		defer listener.Close()
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			f.running.Go(func() {
				defer near.Close()
				if far, err := connect(near); err == nil {
					socket.Join(f.ctx, near, far)
				}
			})
		}
	})
	return nil
}

// stop closes every listener and connection, and waits for that.
func (f *forwarder) stop() {
	f.cancel()
	f.running.Wait()
	f.dir.Close()
}
