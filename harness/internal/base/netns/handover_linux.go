package netns

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// A socket stays in the namespace in which it was made, whoever holds it. So the helper
// only makes sockets and hands them to the host, and no traffic passes through it.

// handable is a socket or a file.
type handable interface {
	syscall.Conn
	io.Closer
}

// send passes a copy of a descriptor over a Unix connection.
func send(over net.Conn, c syscall.Conn) error {
	raw, err := c.SyscallConn()
	if err != nil {
		return err
	}
	var sendErr error
	err = raw.Control(func(fd uintptr) {
		_, _, sendErr = over.(*net.UnixConn).WriteMsgUnix([]byte{0}, unix.UnixRights(int(fd)), nil)
	})
	return errors.Join(err, sendErr)
}

// receive is the other end of send.
func receive(over net.Conn) (*os.File, error) {
	const descriptorSize = 4
	control := make([]byte, unix.CmsgSpace(descriptorSize))
	_, size, _, _, err := over.(*net.UnixConn).ReadMsgUnix(make([]byte, 1), control)
	if err != nil {
		return nil, err
	}
	messages, err := unix.ParseSocketControlMessage(control[:size])
	if err != nil || len(messages) == 0 {
		return nil, errors.Join(err, errors.New("no descriptor was sent"))
	}
	descriptors, err := unix.ParseUnixRights(&messages[0])
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(descriptors[0]), "received"), nil
}

// handOver sends a socket, and closes the sender's copy.
func handOver(over net.Conn, socket handable) error {
	defer socket.Close()
	return send(over, socket)
}

// takeOver receives what handOver has sent. open is one of net.FileConn, net.FileListener and net.FilePacketConn.
func takeOver[Socket any](over net.Conn, open func(*os.File) (Socket, error)) (none Socket, _ error) {
	file, err := receive(over)
	if err != nil {
		return none, err
	}
	defer file.Close()
	return open(file)
}

// giveListener is the helper's end of takeListener.
func (f *forwarder) giveListener(at netip.AddrPort) error {
	host, err := f.dial(f.socket(at.String()))
	if err != nil {
		return err
	}
	defer host.Close()
	listener, err := net.ListenTCP("tcp4", net.TCPAddrFromAddrPort(at))
	if err != nil {
		return err
	}
	return handOver(host, listener)
}

// takeListener calls serve with the listener of an inner address, and closes that at stop.
func (h host) takeListener(at netip.AddrPort, serve func(net.Listener)) error {
	return h.listen(h.socket(at.String()), func(helper net.Conn) {
		listener, err := takeOver(helper, net.FileListener)
		if err != nil {
			return // The helper has failed, and says why.
		}
		h.closeAtStop(listener)
		serve(listener)
	})
}

// socketRequest asks the helper for a TCP connection to an address or, with Packets, for a UDP socket that is bound to it.
type socketRequest struct {
	Address netip.AddrPort
	Packets bool
}

func askForSocket[Socket any](ctx context.Context, h host, r socketRequest, open func(*os.File) (Socket, error)) (none Socket, _ error) {
	helper, err := h.call(ctx, "sockets")
	if err != nil {
		return none, err
	}
	defer helper.Close()
	defer context.AfterFunc(ctx, func() { helper.Close() })()
	if err := json.NewEncoder(helper).Encode(r); err != nil {
		return none, err
	}
	return takeOver(helper, open)
}

// call connects to one of the helper's Unix sockets.
func (h host) call(ctx context.Context, name string) (net.Conn, error) {
	if h.ctx.Err() != nil {
		return nil, net.ErrClosed // The socket's name holds a descriptor that is closed by now.
	}
	to := h.socket(name)
	return new(net.Dialer).DialContext(ctx, to.network, to.address)
}

func (h host) Dial(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
	conn, err := askForSocket(ctx, h, socketRequest{Address: to}, net.FileConn)
	if err != nil {
		return nil, fmt.Errorf("nothing listens on port %d", to.Port())
	}
	return conn, nil
}

// answerSocketRequests is the helper's end of askForSocket. Whatever fails, the host takes the lack of an answer for a refusal.
func (f *forwarder) answerSocketRequests() error {
	return f.listen(f.socket("sockets"), func(host net.Conn) {
		var r socketRequest
		if json.NewDecoder(host).Decode(&r) != nil {
			return
		}
		if socket, err := r.open(); err == nil {
			_ = handOver(host, socket)
		}
	})
}

func (r socketRequest) open() (handable, error) {
	if r.Packets {
		return net.ListenUDP("udp4", net.UDPAddrFromAddrPort(r.Address))
	}
	return net.DialTCP("tcp4", nil, net.TCPAddrFromAddrPort(r.Address))
}
