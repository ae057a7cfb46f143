package netns

import (
	"fmt"
	"net"
	"net/netip"
	"os"

	"github.com/vishvananda/netlink"
)

// linkMTU is as large as an IP packet can be, so that few of them carry much.
const linkMTU = 65000

func raiseLoopback() error {
	loopback, err := netlink.LinkByName("lo")
	if err != nil {
		return err
	}
	return netlink.LinkSetUp(loopback)
}

// makeLink adds eth0, a TUN device that has the default route. It lasts until the result is closed.
func makeLink(addresses []netip.Addr) (*os.File, error) {
	link := &netlink.Tuntap{
		LinkAttrs: netlink.LinkAttrs{Name: "eth0"},
		Mode:      netlink.TUNTAP_MODE_TUN, Flags: netlink.TUNTAP_NO_PI, Queues: 1, NonPersist: true,
		// The default is root, whom a user namespace need not know.
		Owner: uint32(os.Geteuid()), Group: uint32(os.Getegid()),
	}
	if err := netlink.LinkAdd(link); err != nil {
		return nil, fmt.Errorf("making a network device through /dev/net/tun: %w", err)
	}
	for _, address := range addresses {
		if err := netlink.AddrAdd(link, &netlink.Addr{IPNet: netlink.NewIPNet(address.AsSlice())}); err != nil {
			return nil, err
		}
	}
	if err := netlink.LinkSetMTU(link, linkMTU); err != nil {
		return nil, err
	}
	if err := netlink.LinkSetUp(link); err != nil {
		return nil, err
	}
	everywhere := &net.IPNet{IP: net.IPv4zero, Mask: net.CIDRMask(0, 32)}
	return link.Fds[0], netlink.RouteAdd(&netlink.Route{LinkIndex: link.Index, Dst: everywhere, Scope: netlink.SCOPE_LINK})
}

// giveLink is the helper's end of takeLink. It returns once the host carries the packets.
func (f *forwarder) giveLink(addresses []netip.Addr) error {
	host, err := f.dial(f.socket("link"))
	if err != nil {
		return err
	}
	defer host.Close()
	device, err := makeLink(addresses)
	if err != nil {
		return err
	}
	if err := handOver(host, device); err != nil {
		return err
	}
	_, err = host.Read(make([]byte, 1))
	return err
}

// takeLink attaches the helper's device, until stop.
func (h host) takeLink(link *Link) error {
	return h.listen(h.socket("link"), func(helper net.Conn) {
		device, err := receive(helper)
		if err != nil {
			return // The helper has failed, and says why.
		}
		defer device.Close()
		defer link.Attach(device)()
		_, _ = helper.Write([]byte{0})
		<-h.ctx.Done()
	})
}
