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
	return endpoint{"tcp4", Loopback(port).String()}
}

// forwarder serves sockets until stop. The host and the helper meet at the Unix sockets of its directory.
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
func (f *forwarder) socket(name string) endpoint {
	return endpoint{"unix", fmt.Sprintf("/proc/self/fd/%d/%s", f.dir.Fd(), name)}
}

func (f *forwarder) dial(to endpoint) (net.Conn, error) {
	return new(net.Dialer).DialContext(f.ctx, to.network, to.address)
}

// listen calls handle with each connection to an endpoint, and closes the connection afterwards.
func (f *forwarder) listen(at endpoint, handle func(net.Conn)) error {
	listener, err := socket.Listen(at.network, at.address)
	if err != nil {
		return err
	}
	f.closeAtStop(listener)
	f.running.Go(func() { f.accept(listener, handle) })
	return nil
}

func (f *forwarder) closeAtStop(listener net.Listener) {
	f.running.Go(func() {
		<-f.ctx.Done()
		listener.Close()
	})
}

func (f *forwarder) accept(listener net.Listener, handle func(net.Conn)) {
	defer listener.Close()
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		f.running.Go(func() {
			defer conn.Close()
			defer context.AfterFunc(f.ctx, func() { conn.Close() })()
			handle(conn)
		})
	}
}

// joinTo returns a handler that joins each connection to one that it opens.
func (f *forwarder) joinTo(connect func() (net.Conn, error)) func(net.Conn) {
	return func(near net.Conn) {
		if far, err := connect(); err == nil {
			socket.Join(f.ctx, near, far)
		}
	}
}

// stop closes every listener and connection, and waits for that.
func (f *forwarder) stop() {
	f.cancel()
	f.running.Wait()
	f.dir.Close()
}
