package inputs

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
)

// words are the values of plain strings and the keys of maps. They are valid as names, labels and keys alike.
var words = []string{Plain, "beta", "gamma"}

// quantities has a plain one, and two that Kubernetes respells, as "1" and as "1m".
var quantities = []string{"2", "1000m", "0.0001"}

var (
	sizes     = []string{"20Gi", "20480Mi", "30Gi"}
	durations = []string{"90s", "2h"}
)

// texts gives valid strings by what a field is called. The first entry that matches counts.
var texts = []struct {
	name   *regexp.Regexp
	values []string
}{
	{named(`pullpolicy$`), []string{"Never", "Always"}},
	{named(`image$|^repository$`), []string{"example.test/alpha:1.0", "example.test/beta:2.0"}},
	{named(`version$|tag$`), []string{"1.2.3", "v1.2.4"}},
	{named(`cpu$`), quantities},
	{named(`memory$|storage$|size$|capacity$`), sizes},
	{named(`timeout|interval|duration|period|delay|ttl|retention`), durations},
	{named(`((max|min)age|before|after|deadline|backoff|frequency|lifetime|validity)$`), durations},
	{named(`schedule($|[^r])|cron`), []string{"0 3 * * *", "30 4 * * 1"}},
	{named(`timezone`), []string{"Europe/Rome", "UTC"}},
	{named(`ur[li]s?$|endpoints?$`), []string{"https://alpha.example.test", "https://beta.example.test"}},
	{named(`host(name)?s?$|domains?$|address$`), []string{"alpha.example.test", "beta.example.test"}},
	{named(`cidrs?$|ranges?$`), []string{"192.0.2.0/24", "198.51.100.0/24"}},
	{named(`(^|balancer|external)ips?$`), []string{"192.0.2.1", "192.0.2.2"}},
	{named(`path$|dir(ectory)?$`), []string{"/alpha", "/beta"}},
	{named(`service\.?type$`), []string{"NodePort", "LoadBalancer"}},
	{named(`trafficpolicy$`), []string{"Local", "Cluster"}},
	{named(`protocol$`), []string{"TCP", "UDP"}},
	{named(`accessmodes?$`), []string{"ReadWriteOnce", "ReadWriteMany"}},
	{named(`level$`), []string{"debug", "warn"}},
	{named(`selectors?$`), []string{"alpha=a", "beta=b"}},
	{named(`^key$`), []string{words[0], "ca.crt"}},
	{named(`email$`), []string{"alpha@example.test", "beta@example.test"}},
}

// formats gives valid strings for the formats that the apiserver checks, and that a plain word does not meet.
var formats = map[string][]string{
	"bsonobjectid": {"0123456789abcdef01234567", "0123456789abcdef01234568"},
	"byte":         {"YWxwaGE=", "YmV0YQ=="},
	"cidr":         {"192.0.2.0/24", "198.51.100.0/24"},
	"creditcard":   {"4111111111111111", "5555555555554444"},
	"date":         {"2030-01-02", "2031-02-03"},
	"datetime":     {"2030-01-02T03:04:05Z", "2031-02-03T04:05:06Z"},
	"duration":     durations,
	"email":        {"alpha@example.test", "beta@example.test"},
	"hexcolor":     {"#112233", "#445566"},
	"hostname":     {"alpha.example.test", "beta.example.test"},
	"ipv4":         {"192.0.2.1", "192.0.2.2"},
	"ipv6":         {"2001:db8::1", "2001:db8::2"},
	"isbn":         {"1111111111", "2222222222"},
	"isbn10":       {"1111111111", "2222222222"},
	"isbn13":       {"9780000000002", "9780000000019"},
	"mac":          {"02:00:00:00:00:01", "02:00:00:00:00:02"},
	"rgbcolor":     {"rgb(1,2,3)", "rgb(4,5,6)"},
	"ssn":          {"000-00-0001", "000-00-0002"},
	"uri":          {"https://alpha.example.test", "https://beta.example.test"},
	"uuid":         uuids(4),
	"uuid3":        uuids(3),
	"uuid4":        uuids(4),
	"uuid5":        uuids(5),
}

func uuids(version int) []string {
	const layout = "00000000-0000-%d000-8000-00000000000%d"
	return []string{fmt.Sprintf(layout, version, 1), fmt.Sprintf(layout, version, 2)}
}

func named(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?i)` + pattern) }

// fallbacks are tried against a pattern that none of a field's own candidates matches.
var fallbacks = []string{
	"alpha", "beta", "2", "3", "90s", "20Gi", "ALPHA", "alpha.example.test", "/alpha",
	"https://alpha.example.test", "1.2.3", "50%", "10:30",
}

var (
	isAboutResources = named(`resource|limits|requests`)
	isAboutBytes     = named(`size|storage|memory|disk`)
	isPort           = named(`port$`)
	// isLabel matches the fields whose description speaks of what they name, and not of their own form.
	isLabel           = named(`(name|ref|key|type|mode|policy|strategy)s?$`)
	describesDuration = regexp.MustCompile(`(?i:duration)|\b\d+(ms|s|m|h)\b`)
	describesQuantity = regexp.MustCompile(`(?i:\bquantity\b)|\b\d+[KMGT]i\b`)
)

// scalars lists the values that a schema allows in a field that is neither an object nor a list, the most ordinary first,
// and says how many are worth a variant each. inEffect is the field's present value or its default, and may be nil.
func scalars(s *Schema, at fieldpath.Path, inEffect any) (values []any, tried int) {
	_, isText := inEffect.(string)
	switch {
	case s == nil:
		values = []any{words[0], words[1]}
	case len(s.Enum) > 0:
		for _, allowed := range s.Enum {
			values = append(values, decode(allowed.Raw))
		}
	case s.Type == "boolean":
		values = []any{true, false}
	case s.Type == "integer" || s.Type == "number":
		values = numbers(s, at, inEffect)
	case s.XIntOrString && s.Pattern == "" && !isText && (inEffect != nil || isPort.MatchString(at.Last())):
		values = numbers(s, at, inEffect)
		values = values[:min(2, len(values))]
	case s.XIntOrString && s.Pattern == "" && !isText:
		values = []any{int64(1), "50%"}
	default:
		return stringsFor(s, at, inEffect)
	}
	values = allowed(s, values)
	return values, len(values)
}

// allowed keeps the values that a schema allows, each once.
func allowed[T any](s *Schema, candidates []T) (values []any) {
	for _, candidate := range candidates {
		if any(candidate) != nil && !contains(values, candidate) && allows(s, candidate) {
			values = append(values, candidate)
		}
	}
	return values
}

// stringsFor is scalars for a string. One text is like another, so only those that have an order are worth several variants.
func stringsFor(s *Schema, at fieldpath.Path, inEffect any) (values []any, tried int) {
	model := inEffect
	if model == nil && s.Example != nil {
		model = decode(s.Example.Raw)
	}
	text, _ := model.(string)
	usual := textsFor(s, at)
	isQuantity := slices.Equal(usual, quantities) || slices.Equal(usual, sizes)
	if near := nearQuantities(model); isQuantity && len(near) > 0 {
		if slices.Equal(usual, quantities) {
			near = append(near, quantities[1:]...)
		}
		values = allowed(s, near)
	}
	if len(values) > 0 {
		return values, len(values)
	}
	alike, isOrdered := sameForm(text)
	tried = 1
	if isOrdered {
		tried = 2
	} else if slices.Equal(usual, quantities) {
		tried = len(quantities)
	}
	sources := [][]string{alike, usual, looselyLike(text), words[:2], fallbacks}
	for _, candidates := range sources {
		values = allowed(s, candidates)
		if slices.ContainsFunc(values, func(value any) bool { return value != inEffect }) {
			return values, tried
		}
	}
	return allowed(s, matching(s)), 1
}

// textsFor returns the strings that a field's format, name or description suggests, or nil.
func textsFor(s *Schema, at fieldpath.Path) []string {
	if values, ok := formats[strings.ReplaceAll(s.Format, "-", "")]; ok {
		return values
	}
	name := at.Last()
	for _, known := range texts {
		if known.name.MatchString(name) {
			return known.values
		}
	}
	for _, known := range texts {
		// With its parent's name, only a pattern that spans both counts.
		if strings.Contains(known.name.FindString(parent(at).Last()+"."+name), ".") {
			return known.values
		}
	}
	switch {
	case s.XIntOrString && s.Pattern != "" && isAboutBytes.MatchString(name):
		return sizes
	case s.XIntOrString && s.Pattern != "":
		return quantities
	case isLabel.MatchString(name):
		return nil
	case describesQuantity.MatchString(s.Description):
		return sizes
	case describesDuration.MatchString(s.Description):
		return durations
	}
	return nil
}

// nthScalar is the nth ordinary value of a field that is neither an object nor a list. It is nil if none is known.
func nthScalar(s *Schema, at fieldpath.Path, n int) any {
	values, _ := scalars(s, at, nil)
	switch {
	case len(values) == 0:
		return nil
	case n < len(values):
		return values[n]
	}
	// A list with a minimum may need more different items than are known.
	last := values[len(values)-1]
	further := []any{nthWord(n)}
	if number, isNumber := values[0].(int64); isNumber {
		further = []any{number + int64(n)}
	} else if text, isText := last.(string); isText && !slices.Contains(words, text) {
		further = []any{shiftLastNumber(text, n)}
	}
	if s != nil && len(s.Enum) > 0 || typeOf(further[0]) != typeOf(last) || !allows(s, further[0]) {
		return last
	}
	return further[0]
}

func nthWord(n int) string {
	if n < len(words) {
		return words[n]
	}
	return fmt.Sprint(words[0], "-", n)
}
