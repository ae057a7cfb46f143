package rules

import (
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/reconform/reconform/kong-mock/internal/expression"
	"github.com/reconform/reconform/kong-mock/internal/value"
)

// Router has the Rust router check a route: its expression, or one made of its matchers.
func Router(route *value.Table) string {
	if message := routerComplaint(route); message != "" {
		return "Router Expression failed validation: " + message
	}
	return ""
}

var legacyPortField = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`net\.port(\s*[=><!])`) })

func routerComplaint(route *value.Table) string {
	const matchers = "'methods', 'hosts', 'paths', 'headers', 'snis', 'sources' or 'destinations' simultaneously"
	hasMatchers := slices.ContainsFunc([]string{"paths", "hosts", "methods", "headers", "snis", "sources", "destinations"},
		func(name string) bool { return value.NonEmpty(route.Get(name)) })
	nonZero := func(name string) bool { return value.IsSet(route.Get(name)) && route.Get(name) != value.Number(0) }
	source := route.Text("expression")
	switch {
	case source == "" && !hasMatchers:
		return ""
	case source != "" && hasMatchers:
		return "cannot set 'expression' with " + matchers
	case source != "" && nonZero("regex_priority"):
		return "cannot set 'regex_priority' with 'expression' simultaneously"
	case hasMatchers && nonZero("priority"):
		return "cannot set 'priority' with " + matchers
	}
	protocol := value.Text(route.Table("protocols").List[0])
	stream := !strings.HasPrefix(protocol, "http") && !strings.HasPrefix(protocol, "grpc")
	if hasMatchers {
		source = matchersAsExpression(route, stream)
	}
	if strings.Contains(source, "net.port") {
		source = legacyPortField().ReplaceAllString(source, "net.dst.port$1")
	}
	fields, message := expression.Check(source, stream)
	if message == "" && slices.ContainsFunc(fields, illFormedSegments) {
		return "illformed http.path.segments.* field"
	}
	return message
}

// illFormedSegments allows len, an index, or an ascending range such as 0_2.
func illFormedSegments(field string) bool {
	suffix, ok := strings.CutPrefix(field, "http.path.segments.")
	if !ok || suffix == "len" {
		return false
	}
	first, last, isRange := strings.Cut(suffix, "_")
	from, _ := strconv.Atoi(first)
	to, _ := strconv.Atoi(last)
	return strconv.Itoa(from) != first || isRange && (strconv.Itoa(to) != last || from >= to)
}

func matchersAsExpression(route *value.Table, stream bool) string {
	var terms []string
	anyOf := func(list *value.Table, predicate func(value.Value) string) string {
		alternatives := make([]string, len(list.Items()))
		for i, item := range list.Items() {
			alternatives[i] = predicate(item)
		}
		return "(" + strings.Join(alternatives, " || ") + ")"
	}
	add := func(name string, predicate func(value.Value) string) bool {
		list := route.Table(name)
		if !list.Empty() {
			terms = append(terms, anyOf(list, predicate))
		}
		return !list.Empty()
	}
	if add("snis", func(v value.Value) string { return wildcard("tls.sni", strings.TrimSuffix(value.Text(v), ".")) }) {
		secure := map[bool]string{false: "https", true: "tls"}[stream]
		terms[0] = "(net.protocol != " + literal(secure) + " || " + terms[0] + ")"
	}
	add("sources", func(v value.Value) string { return endpoint("net.src", v.(*value.Table)) })
	add("destinations", func(v value.Value) string { return endpoint("net.dst", v.(*value.Table)) })
	if stream {
		return strings.Join(terms, " && ")
	}
	add("methods", func(v value.Value) string { return "http.method == " + literal(value.Text(v)) })
	add("hosts", hostPredicate)
	add("paths", pathPredicate)
	for name, values := range route.Table("headers").All() {
		field := "any(lower(http.headers." + strings.ToLower(strings.ReplaceAll(name, "-", "_")) + "))"
		terms = append(terms, anyOf(values.(*value.Table), func(v value.Value) string {
			// Kong lowers a pattern too, which turns \S into \s and (?P< into nonsense.
			text := strings.ToLower(value.Text(v))
			if pattern, ok := strings.CutPrefix(text, "~*"); ok {
				return field + " ~ " + literal(pattern)
			}
			return field + " == " + literal(text)
		}))
	}
	return strings.Join(terms, " && ")
}

func literal(s string) string {
	if !strings.Contains(s, `"#`) {
		return `r#"` + s + `"#`
	}
	return `"` + strings.ReplaceAll(strings.ReplaceAll(s, `\`, `\\`), `"`, `\"`) + `"`
}

func wildcard(field, name string) string {
	if suffix, ok := strings.CutPrefix(name, "*"); ok {
		return field + " =^ " + literal(suffix)
	}
	if prefix, ok := strings.CutSuffix(name, "*"); ok {
		return field + " ^= " + literal(prefix)
	}
	return field + " == " + literal(name)
}

func hostPredicate(v value.Value) string {
	host, port, _ := strings.Cut(value.Text(v), ":")
	if n, err := strconv.Atoi(port); err == nil {
		return "(" + wildcard("http.host", host) + " && net.dst.port == " + strconv.Itoa(n) + ")"
	}
	return wildcard("http.host", value.Text(v))
}

func pathPredicate(v value.Value) string {
	if pattern, ok := strings.CutPrefix(value.Text(v), "~"); ok {
		return "http.path ~ " + literal("^"+strings.ReplaceAll(pattern, "?<", "?P<"))
	}
	return "http.path ^= " + literal(value.Text(v))
}

func endpoint(side string, e *value.Table) string {
	var parts []string
	if ip := e.Text("ip"); strings.Contains(ip, "/") {
		// Kong clears the host bits of an IPv4 range only, so the router refuses those of an IPv6 one.
		if network, err := netip.ParsePrefix(ip); err == nil && network.Addr().Is4() && network.Bits() > 0 {
			ip = network.Masked().String()
		}
		parts = append(parts, side+".ip in "+ip)
	} else if ip != "" {
		parts = append(parts, side+".ip == "+ip)
	}
	if port := e.Get("port"); value.IsSet(port) {
		parts = append(parts, side+".port == "+value.Text(port))
	}
	if len(parts) == 2 {
		return "(" + parts[0] + " && " + parts[1] + ")"
	}
	return strings.Join(parts, "")
}
