// Package rules holds the checks that Kong writes as functions, and its schemas therefore
// do not show. Each returns Kong's message, or "" for a value that passes.
package rules

import (
	"net/netip"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	digits       = "0123456789"
	alphanumeric = digits + "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	invalidPort  = "invalid port number"
)

// only reports whether s is one or more bytes of the set.
func only(s, set string) bool {
	for i := range len(s) {
		if strings.IndexByte(set, s[i]) < 0 {
			return false
		}
	}
	return s != ""
}

// address is a host name or an IP address, with an optional port.
type address struct {
	// host is in Kong's canonical form: IPv6 in full, in brackets.
	host, port string
	isIP       bool
}

func parseAddress(s string) (address, string) {
	if strings.Count(s, ":") > 1 {
		return parseIPv6(s)
	}
	host, port, hasPort := strings.Cut(s, ":")
	badPort := hasPort && !only(port, digits)
	if s != ":" && only(s, digits+".:") {
		octets := strings.Split(host, ".")
		for i, octet := range octets {
			n, err := strconv.ParseUint(octet, 10, 8)
			if err != nil || len(octet) > 3 || len(octets) != 4 || badPort {
				return address{}, "invalid ipv4 address: " + s
			}
			octets[i] = strconv.FormatUint(n, 10)
		}
		return address{strings.Join(octets, "."), port, true}, checkPort(port)
	}
	if !badPort && checkPort(port) != "" {
		return address{}, invalidPort
	}
	if badPort || !only(host, alphanumeric+"-._") || host[0] == '.' || strings.HasSuffix(host, "-") ||
		strings.Contains(host, "..") || strings.Contains(host, "-.") {
		return address{}, "invalid hostname: " + s
	}
	return address{host, port, false}, ""
}

func checkPort(port string) string {
	if _, err := strconv.ParseUint(port, 10, 16); port != "" && err != nil {
		return invalidPort
	}
	return ""
}

// parseIPv6 follows Kong in refusing a zone or an IPv4 tail, and in letting a lone colon
// at either end stand for a zero group.
func parseIPv6(s string) (address, string) {
	host, port := s, ""
	if inside, after, closed := strings.Cut(s, "]"); closed && s[0] == '[' {
		host, port = inside[1:], strings.TrimPrefix(after, ":")
		if after != "" && (after[0] != ':' || !only(port, digits)) {
			return address{}, "invalid ipv6 address"
		}
		if checkPort(port) != "" {
			return address{}, invalidPort
		}
	}
	if strings.HasPrefix(host, ":") {
		host = "0" + host
	}
	if strings.HasSuffix(host, ":") {
		host += "0"
	}
	host = strings.Replace(host, "::", ":"+strings.Repeat("0:", max(0, 8-strings.Count(host, ":"))), 1)
	ip, err := netip.ParseAddr(host)
	if err != nil || strings.ContainsAny(host, ".%") || strings.Contains(host, "::") {
		return address{}, "invalid ipv6 address: " + s
	}
	return address{"[" + ip.StringExpanded() + "]", port, true}, ""
}

// Host accepts a name or an IP address without a port.
func Host(s string) string {
	a, message := parseAddress(s)
	switch {
	case message == invalidPort || a.port != "":
		return "must not have a port"
	case message != "":
		return "invalid value: " + s
	}
	return ""
}

// HostAndPort accepts a name or an IP address, with or without a port.
func HostAndPort(s string) string {
	_, message := parseAddress(s)
	return message
}

// RouteHost is HostAndPort with wildcards, whose places the schema checks.
func RouteHost(s string) string { return HostAndPort(strings.ReplaceAll(s, "*", "abc")) }

// SNI accepts a name without a port.
func SNI(s string) string {
	if a, message := parseAddress(s); a.isIP && message == "" {
		return "must not be an IP"
	}
	return Host(s)
}

// WildcardSNI is SNI with one wildcard at either end.
func WildcardSNI(s string) string {
	switch first := strings.IndexByte(s, '*'); {
	case first > 0 && first < len(s)-1:
		return "wildcard must be leftmost or rightmost character"
	case strings.Count(s, "*") > 1:
		return "only one wildcard must be specified"
	}
	return SNI(strings.Replace(s, "*", "wildcard", 1))
}

// UpstreamName accepts a name without a port.
func UpstreamName(s string) string {
	subject := "Invalid name" + quoteIfText(s)
	switch a, message := parseAddress(s); {
	case message != "":
		return subject + "; must be a valid hostname"
	case a.isIP:
		return subject + "; no ip addresses allowed"
	case a.port != "":
		return subject + "; no port allowed"
	}
	return ""
}

// Target accepts what HostAndPort does.
func Target(s string) string {
	if HostAndPort(s) != "" {
		return "Invalid target" + quoteIfText(s) + "; not a valid hostname or ip address"
	}
	return ""
}

func quoteIfText(s string) string {
	if !utf8.ValidString(s) {
		return ""
	}
	return " ('" + s + "')"
}

// CanonicalTarget returns a valid target as reads show it, with the default port if it has none.
func CanonicalTarget(s string) string {
	a, _ := parseAddress(s)
	port, err := strconv.Atoi(a.port)
	if err != nil {
		port = 8000
	}
	return a.host + ":" + strconv.Itoa(port)
}

// isIP accepts an IPv6 address in brackets too.
func isIP(s string) bool {
	if strings.HasPrefix(s, "[") && strings.HasSuffix(s, "]") && strings.Contains(s, ":") {
		s = s[1 : len(s)-1]
	}
	ip, err := netip.ParseAddr(s)
	return err == nil && ip.Zone() == ""
}

// IP accepts an IP address.
func IP(s string) string {
	if !isIP(s) {
		return "not an ip address: " + s
	}
	return ""
}

// IPOrCIDR accepts an IP address with or without a prefix length.
func IPOrCIDR(s string) string {
	ip, length, isRange := strings.Cut(s, "/")
	bits, _ := strconv.Atoi(length)
	limit := 32
	if strings.Contains(ip, ":") {
		limit = 128
	}
	if !isIP(ip) || isRange && (strconv.Itoa(bits) != length || bits < 0 || bits > limit) {
		return "invalid ip or cidr range: '" + s + "'"
	}
	return ""
}
