package netns

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// A socket stays in the namespace in which it was made, whoever holds it. So the helper
// only makes sockets and hands them to the host, and no traffic passes through it.

// handable is a TCP listener or connection.
type handable interface {
	syscall.Conn
	io.Closer
}

// handOver sends a socket over a Unix connection, and closes the sender's copy.
func handOver(over net.Conn, socket handable) error {
	defer socket.Close()
	raw, err := socket.SyscallConn()
	if err != nil {
		return err
	}
	var sendErr error
	err = raw.Control(func(fd uintptr) {
		_, _, sendErr = over.(*net.UnixConn).WriteMsgUnix([]byte{0}, unix.UnixRights(int(fd)), nil)
	})
	return errors.Join(err, sendErr)
}

// takeOver receives what handOver has sent. open is net.FileConn or net.FileListener.
func takeOver[Socket any](over net.Conn, open func(*os.File) (Socket, error)) (none Socket, _ error) {
	const descriptorSize = 4
	control := make([]byte, unix.CmsgSpace(descriptorSize))
	_, size, _, _, err := over.(*net.UnixConn).ReadMsgUnix(make([]byte, 1), control)
	if err != nil {
		return none, err
	}
	messages, err := unix.ParseSocketControlMessage(control[:size])
	if err != nil || len(messages) == 0 {
		return none, errors.Join(err, errors.New("no socket was sent"))
	}
	descriptors, err := unix.ParseUnixRights(&messages[0])
	if err != nil {
		return none, err
	}
	file := os.NewFile(uintptr(descriptors[0]), "socket")
	defer file.Close()
	return open(file)
}

// giveListener is the helper's end of takeListener.
func (f *forwarder) giveListener(port int) error {
	host, err := f.dial(f.socket("out", port))
	if err != nil {
		return err
	}
	defer host.Close()
	listener, err := net.Listen("tcp4", loopback(port).address)
	if err != nil {
		return err
	}
	return handOver(host, listener.(*net.TCPListener))
}

// takeListener calls serve with the listener of a port on the inner 127.0.0.1, and closes that at stop.
func (h host) takeListener(port int, serve func(net.Listener)) error {
	return h.listen(h.socket("out", port), func(helper net.Conn) {
		listener, err := takeOver(helper, net.FileListener)
		if err != nil {
			return // The helper has failed, and says why.
		}
		h.closeAtStop(listener)
		serve(listener)
	})
}

// Dial sends the helper a port number, and the helper answers with a connection to it.
func (h host) Dial(ctx context.Context, port int) (net.Conn, error) {
	refused := fmt.Errorf("nothing listens on port %d", port)
	if h.ctx.Err() != nil {
		return nil, refused // The socket's name holds a descriptor that is closed by now.
	}
	to := h.socket("dial", 0)
	helper, err := new(net.Dialer).DialContext(ctx, to.network, to.address)
	if err != nil {
		return nil, refused
	}
	defer helper.Close()
	defer context.AfterFunc(ctx, func() { helper.Close() })()
	if binary.Write(helper, binary.BigEndian, uint16(port)) != nil {
		return nil, refused
	}
	conn, err := takeOver(helper, net.FileConn)
	if err != nil {
		return nil, refused
	}
	return conn, nil
}

// answerDials is the helper's end of Dial. Whatever fails, the host takes the lack of an answer for a refusal.
func (f *forwarder) answerDials() error {
	return f.listen(f.socket("dial", 0), func(host net.Conn) {
		var port uint16
		if binary.Read(host, binary.BigEndian, &port) != nil {
			return
		}
		conn, err := f.dial(loopback(int(port)))
		if err == nil {
			_ = handOver(host, conn.(*net.TCPConn))
		}
	})
}
