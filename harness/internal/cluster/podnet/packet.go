package podnet

import (
	"encoding/binary"
	"net/netip"

	"golang.org/x/net/icmp"
	"golang.org/x/net/ipv4"
)

type protocol byte

const (
	protocolICMP protocol = 1
	protocolTCP  protocol = 6
	protocolUDP  protocol = 17
)

// The offsets of fields in the headers of IPv4, TCP and UDP.
const (
	ipLength, ipFragment, ipTTL, ipProtocol, ipChecksum, ipSource, ipDestination = 2, 6, 8, 9, 10, 12, 16

	tcpOffset, tcpFlags, tcpChecksum, tcpHeader = 12, 13, 16, 20
	udpChecksum, udpHeader                      = 6, 8
)

// The flags of a TCP segment.
const (
	flagFIN = 1 << iota
	flagSYN
	flagRST
	_
	flagACK
)

// flow is one direction of a connection.
type flow struct {
	protocol            protocol
	source, destination netip.AddrPort
}

func (f flow) reversed() flow { return flow{f.protocol, f.destination, f.source} }

// packet is an IPv4 packet. Its flow has ports only if it has a TCP or UDP header.
type packet struct {
	flow
	bytes, transport []byte
}

func parse(bytes []byte) (_ packet, ok bool) {
	if len(bytes) < ipv4.HeaderLen || bytes[0]>>4 != ipv4.Version || len(bytes) < int(bytes[0]&0xf)*4 {
		return packet{}, false
	}
	p := packet{bytes: bytes, transport: bytes[int(bytes[0]&0xf)*4:]}
	p.protocol = protocol(bytes[ipProtocol])
	var from, to uint16
	isLaterFragment := binary.BigEndian.Uint16(bytes[ipFragment:])&0x1fff != 0
	hasHeader := p.protocol == protocolTCP && len(p.transport) >= tcpHeader || p.protocol == protocolUDP && len(p.transport) >= udpHeader
	if hasHeader && !isLaterFragment {
		from, to = binary.BigEndian.Uint16(p.transport), binary.BigEndian.Uint16(p.transport[2:])
	}
	p.source = netip.AddrPortFrom(netip.AddrFrom4([4]byte(bytes[ipSource:])), from)
	p.destination = netip.AddrPortFrom(netip.AddrFrom4([4]byte(bytes[ipDestination:])), to)
	return p, true
}

func (p packet) hasPorts() bool { return p.destination.Port() != 0 }
func (p packet) isTCP() bool    { return p.protocol == protocolTCP && p.hasPorts() }

// opens is true of the first segment of a TCP connection, closes of one that ends it, and hasData of one that carries some.
func (p packet) opens() bool  { return p.isTCP() && p.transport[tcpFlags]&(flagSYN|flagACK) == flagSYN }
func (p packet) closes() bool { return p.isTCP() && p.transport[tcpFlags]&(flagFIN|flagRST) != 0 }
func (p packet) hasData() bool {
	return p.isTCP() && len(p.transport) > int(p.transport[tcpOffset]>>4)*4
}

// rewrite gives a packet that has ports other addresses and ports.
func (p *packet) rewrite(to flow) {
	addresses := append(to.source.Addr().AsSlice(), to.destination.Addr().AsSlice()...)
	ports := binary.BigEndian.AppendUint16(binary.BigEndian.AppendUint16(nil, to.source.Port()), to.destination.Port())
	sum := p.transport[udpChecksum:]
	if p.protocol == protocolTCP {
		sum = p.transport[tcpChecksum:]
	}
	// A datagram may do without a checksum.
	if p.protocol == protocolTCP || binary.BigEndian.Uint16(sum) != 0 {
		adjust(sum, p.bytes[ipSource:], addresses)
		adjust(sum, p.transport, ports)
	}
	adjust(p.bytes[ipChecksum:], p.bytes[ipSource:], addresses)
	copy(p.bytes[ipSource:], addresses)
	copy(p.transport, ports)
	p.flow = to
}

// adjust updates an Internet checksum for bytes that are about to be replaced, by RFC 1624.
func adjust(checksum, old, replacement []byte) {
	sum := uint32(^binary.BigEndian.Uint16(checksum))
	for i := 0; i < len(replacement); i += 2 {
		sum += uint32(^binary.BigEndian.Uint16(old[i:])) + uint32(binary.BigEndian.Uint16(replacement[i:]))
	}
	for sum > 0xffff {
		sum = sum&0xffff + sum>>16
	}
	binary.BigEndian.PutUint16(checksum, ^uint16(sum))
}

// A refusal is the code of an ICMP message which says that a packet's destination cannot be reached.
type refusal int

const (
	hostUnreachable refusal = 1
	portUnreachable refusal = 3
)

// refused returns the answer to a packet that cannot be delivered. With it, a connection fails at once.
func (p packet) refused(why refusal) []byte {
	const quoted, ttl = 64, 64
	message := icmp.Message{Type: ipv4.ICMPTypeDestinationUnreachable, Code: int(why), Body: &icmp.DstUnreach{Data: p.bytes[:min(quoted, len(p.bytes))]}}
	body, _ := message.Marshal(nil) // It fails only for a type that it does not know.
	header := make([]byte, ipv4.HeaderLen)
	header[0], header[ipTTL], header[ipProtocol] = ipv4.Version<<4|ipv4.HeaderLen/4, ttl, byte(protocolICMP)
	binary.BigEndian.PutUint16(header[ipLength:], uint16(len(header)+len(body)))
	copy(header[ipSource:], Nameserver.Addr().AsSlice())
	copy(header[ipDestination:], p.source.Addr().AsSlice())
	checksum := []byte{0xff, 0xff} // That of a header of zeros.
	adjust(checksum, make([]byte, len(header)), header)
	copy(header[ipChecksum:], checksum)
	return append(header, body...)
}
