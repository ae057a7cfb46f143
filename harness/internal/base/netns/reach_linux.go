package netns

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/net/dns/dnsmessage"
)

// apiserverName matches the names of the Service kubernetes, with any search domain after them.
var apiserverName = regexp.MustCompile(`^kubernetes(\.default(\.svc(\..*)?)?)?$`)

// apiserverAlias is where those names lead. It is opened at the first attempt to connect, as the command may want port 443 for itself.
var apiserverAlias = netip.MustParseAddrPort("127.0.0.2:443")

var apiserverHosts = apiserverAlias.Addr().String() + " kubernetes.default.svc.cluster.local kubernetes.default.svc kubernetes.default kubernetes\n"

// hearReaches is the host's end of reportReaches.
func (h host) hearReaches(reached func(target string)) error {
	return h.listen(h.socket("reach"), func(helper net.Conn) {
		for decoder := json.NewDecoder(helper); ; {
			var target string
			if decoder.Decode(&target) != nil {
				return
			}
			if reached != nil {
				reached(target)
			}
		}
	})
}

// reportReaches tells the host of the names that the command looks up and the addresses that it connects to.
// It only watches, so each attempt fails as it would anyway. It must be called on the thread that starts the command.
func (f *forwarder) reportReaches(hostname string) error {
	conn, err := f.dial(f.socket("reach"))
	if err != nil {
		return err
	}
	report := reporter(conn)
	written := map[string]bool{}
	lookupErr := watchLookups(func(name string) {
		if isSearch(name, written) {
			return
		}
		if written[name] = true; isElsewhere(name, hostname) {
			report("the host " + name)
		}
	})
	openAlias := sync.OnceValue(func() error { return f.giveListener(apiserverAlias) })
	connectErr := watchConnects(func(to netip.AddrPort) {
		if to == apiserverAlias {
			_ = openAlias() // If it cannot be opened, the connection fails.
		}
		if !to.Addr().IsLoopback() && !to.Addr().IsUnspecified() {
			report("the address " + to.String())
		}
	})
	// The command runs just as well on a kernel that does not let us watch.
	for what, err := range map[string]error{"DNS lookups": lookupErr, "connections": connectErr} {
		if err != nil {
			fmt.Fprintf(os.Stderr, "private network: %s cannot be observed on this machine: %v\n", what, err)
		}
	}
	return nil
}

func reporter(host io.Writer) func(target string) {
	var mu sync.Mutex
	encoder := json.NewEncoder(host)
	return func(target string) {
		mu.Lock()
		defer mu.Unlock()
		_ = encoder.Encode(target) // The host may have stopped listening.
	}
}

// isSearch reports whether a name is one that has been looked up before, with one of the cluster's search domains after it.
func isSearch(name string, written map[string]bool) bool {
	for i, letter := range name {
		if letter == '.' && written[name[:i]] && strings.HasSuffix(name, ".cluster.local") {
			return true
		}
	}
	return false
}

// isElsewhere reports whether a name stands for something other than the container itself and the apiserver.
func isElsewhere(name, hostname string) bool {
	isOwn := name == "localhost" || strings.HasSuffix(name, ".localhost") || name == hostname
	isReverse := strings.HasSuffix(name, ".arpa")
	return name != "" && !isOwn && !isReverse && !apiserverName.MatchString(name)
}

// watchLookups calls seen with the name in each DNS query, for the life of the process.
// A raw socket gets a copy of every UDP datagram, and leaves port 53 free, so the kernel still refuses the query.
func watchLookups(seen func(name string)) error {
	conn, err := net.ListenPacket("ip4:udp", "0.0.0.0")
	if err != nil {
		return err
	}
	go func() {
		datagram := make([]byte, 1500)
		for {
			n, _, err := conn.ReadFrom(datagram)
			if err != nil {
				return
			}
			seen(queriedName(datagram[:n]))
		}
	}()
	return nil
}

// queriedName is empty for a datagram that is no DNS query.
func queriedName(datagram []byte) string {
	const udpHeader, dnsPort = 8, "\x00\x35"
	if len(datagram) < udpHeader || string(datagram[2:4]) != dnsPort {
		return ""
	}
	var query dnsmessage.Message
	if query.Unpack(datagram[udpHeader:]) != nil || len(query.Questions) == 0 {
		return ""
	}
	return strings.ToLower(strings.TrimSuffix(query.Questions[0].Name.String(), "."))
}
