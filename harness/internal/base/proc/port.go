package proc

import (
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"

	"github.com/reconform/reconform/internal/socket"
)

// Ports are drawn from below the range that kernels hand out by themselves, so
// no outgoing connection takes one between its reservation and its use.
const firstPort, lastPort = 10240, 29999

// Port is a loopback TCP port that no other harness will hand out until Release.
type Port struct {
	Number int
	// lock is the UDP port of the same number: a lock across processes that
	// needs no file and ends with its holder.
	lock net.PacketConn
}

// ReservePort finds a free port.
func ReservePort() (*Port, error) {
	var err error
	for range 200 {
		p := &Port{Number: firstPort + rand.IntN(lastPort-firstPort+1)}
		if p.lock, err = net.ListenPacket("udp4", p.Address()); err != nil {
			continue
		}
		var probe net.Listener
		if probe, err = p.Listen(); err == nil {
			return p, probe.Close()
		}
		p.Release()
	}
	return nil, fmt.Errorf("no free port on 127.0.0.1: %w", err)
}

// Address is the port with its host.
func (p *Port) Address() string {
	return net.JoinHostPort("127.0.0.1", strconv.Itoa(p.Number))
}

// Listen opens the port. It can be closed and opened again until Release.
func (p *Port) Listen() (net.Listener, error) { return socket.Listen("tcp4", p.Address()) }

// Release gives the port up.
func (p *Port) Release() { _ = p.lock.Close() }
