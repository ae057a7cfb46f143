package expression

import (
	"net/netip"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

type kind int

const (
	unknown kind = iota
	stringKind
	intKind
	addressKind
	networkKind
)

func fieldKind(field string, stream bool) kind {
	switch field {
	case "net.protocol", "tls.sni":
		return stringKind
	case "net.src.port", "net.dst.port":
		return intKind
	case "net.src.ip", "net.dst.ip":
		return addressKind
	}
	switch family := field[:strings.LastIndexByte(field, '.')+1]; {
	case stream:
	case field == "http.path.segments.len":
		return intKind
	case field == "http.method", field == "http.host", field == "http.path",
		family == "http.path.segments.", family == "http.headers.", family == "http.queries.":
		return stringKind
	}
	return unknown
}

func checkTypes(field kind, lowered bool, operator string, operand kind) string {
	membership := operator == "in" || operator == "not in"
	switch {
	case field == unknown:
		return "Unknown LHS field"
	case operator != "~" && !membership && field != operand:
		return "Type mismatch between the LHS and RHS values of predicate"
	case lowered && field != stringKind:
		return "lower-case transformation function only supported with String type fields"
	case operator == "~" && field != stringKind:
		return "Regex operators only supports string operands"
	case (operator == "^=" || operator == "=^") && field != stringKind:
		return "Regex/Prefix/Postfix operators only supports string operands"
	case (operator[0] == '<' || operator[0] == '>') && field != intKind:
		return "Greater/GreaterOrEqual/Lesser/LesserOrEqual operators only supports integer operands"
	case membership && (field != addressKind || operand != networkKind):
		return "In/NotIn operators only supports IP in CIDR"
	case operator == "contains" && field != stringKind:
		return "Contains operator only supports string operands"
	}
	return ""
}

// bareLiteral matches an address with an optional prefix length, or an integer.
var bareLiteral = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(\d{1,3}(?:\.\d{1,3}){3}|(?::|[[:xdigit:]]{1,4}):[[:xdigit:]:]*)(/\d{1,3})?|-?(0[0-7]+|0x[[:xdigit:]]+)|-?(\d+))`)
})

// literal consumes an operand, and returns its kind and, for a string, its value.
func (p *parser) literal() (kind, string) {
	start := p.pos
	switch p.accept(`r#"`, `"`) {
	case `r#"`:
		text, _, closed := strings.Cut(p.source[p.pos:], `"#`)
		if !closed {
			return unknown, ""
		}
		p.pos += len(text) + 2
		return stringKind, text
	case `"`:
		return p.quoted()
	}
	match := bareLiteral().FindStringSubmatch(p.source[start:])
	if match == nil {
		return unknown, ""
	}
	p.pos += len(match[0])
	switch {
	case match[2] != "":
		if network, err := netip.ParsePrefix(match[0]); err != nil {
			p.badLiteral(start, "couldn't parse address in network: invalid IP address syntax")
		} else if network != network.Masked() {
			p.badLiteral(start, "host part of address was not zero")
		}
		return networkKind, ""
	case match[1] != "":
		if _, err := netip.ParseAddr(match[0]); err != nil {
			p.badLiteral(start, "invalid IP address syntax")
		}
		return addressKind, ""
	}
	digits, base := match[4], 10
	if digits == "" {
		digits, base = match[3], 0
	}
	if _, err := strconv.ParseInt(digits, base, 64); err != nil {
		p.badLiteral(start, "number too large to fit in target type")
	}
	return intKind, ""
}

func (p *parser) quoted() (kind, string) {
	var text []byte
	for ; p.pos < len(p.source); p.pos++ {
		c := p.source[p.pos]
		if c == '"' {
			p.pos++
			return stringKind, string(text)
		}
		if c == '\\' && p.pos+1 < len(p.source) {
			p.pos++
			i := strings.IndexByte(`"\nrt`, p.source[p.pos])
			if i < 0 {
				break
			}
			c = "\"\\\n\r\t"[i]
		}
		text = append(text, c)
	}
	return unknown, ""
}
