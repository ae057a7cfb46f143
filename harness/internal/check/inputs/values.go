package inputs

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"k8s.io/utils/ptr"
)

// words are the values of plain strings and the keys of maps. They are valid as names, labels and keys alike.
var words = []string{"alpha", "beta", "gamma"}

// quantities has a plain one, and two that Kubernetes respells, as "1" and as "1m".
var quantities = []string{"2", "1000m", "0.0001"}

// texts gives valid strings by what a field is called. The first entry that matches counts.
var texts = []struct {
	name   *regexp.Regexp
	values []string
}{
	{named(`pullpolicy$`), []string{"Never", "Always"}},
	{named(`image$|^repository$`), []string{"example.test/alpha:1.0", "example.test/beta:2.0"}},
	{named(`version$|tag$`), []string{"1.2.3", "v1.2.4"}},
	{named(`cpu$`), quantities},
	{named(`memory$|storage$|size$|capacity$`), []string{"20Gi", "20480Mi"}},
	{named(`timeout|interval|duration|period|delay|ttl|retention`), []string{"90s", "2h"}},
	{named(`schedule|cron`), []string{"0 3 * * *", "30 4 * * 1"}},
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

func named(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?i)` + pattern) }

// fallbacks are tried against a pattern that none of a field's own candidates matches.
var fallbacks = []string{"alpha", "beta", "2", "3", "90s", "20Gi", "ALPHA", "alpha.example.test", "/alpha", "https://alpha.example.test", "1.2.3", "50%", "10:30"}

var isAboutResources = named(`resource|limits|requests`)

// scalars lists the values to try in a field that is neither an object nor a list. The first two are ordinary ones.
func scalars(s *Schema, at Path) (values []any) {
	switch {
	case s == nil:
		return []any{words[0], words[1]}
	case len(s.Enum) > 0:
		for _, allowed := range s.Enum[:min(len(s.Enum), 8)] {
			values = append(values, parse(string(allowed.Raw)))
		}
		return values
	case s.Type == "boolean":
		return []any{true, false}
	case s.Type == "integer" || s.Type == "number":
		return numbers(s, at)
	case s.XIntOrString && s.Pattern == "" && named(`port`).MatchString(at.name()):
		return []any{int64(8443)}
	case s.XIntOrString && s.Pattern == "":
		return []any{int64(1), "50%"}
	}
	pattern, err := regexp.Compile(s.Pattern)
	allowed := func(text string) bool {
		return (err != nil || pattern.MatchString(text)) && int64(len(text)) >= ptr.Deref(s.MinLength, 0) && int64(len(text)) <= ptr.Deref(s.MaxLength, math.MaxInt64)
	}
	for _, candidates := range [][]string{textsFor(s, at), fallbacks} {
		for _, text := range candidates {
			if allowed(text) && len(values) < len(quantities) {
				values = append(values, text)
			}
		}
		if values != nil {
			break
		}
	}
	return values
}

func textsFor(s *Schema, at Path) []string {
	switch s.Format {
	case "date-time":
		return []string{"2030-01-02T03:04:05Z"}
	case "byte":
		return []string{"YWxwaGE="}
	case "duration":
		return []string{"90s", "2h"}
	}
	for _, name := range []string{at.name(), at.parent().name() + "." + at.name()} {
		for _, known := range texts {
			// With its parent's name, only a pattern that spans both counts.
			if found := known.name.FindString(name); found != "" && (name == at.name() || strings.Contains(found, ".")) {
				return known.values
			}
		}
	}
	if s.XIntOrString {
		return quantities
	}
	return words[:2]
}

// maxCount keeps a bound from asking for thousands of Pods.
const maxCount = 20

func numbers(s *Schema, at Path) (values []any) {
	candidates := []float64{2, 3, 0}
	isPort := named(`port$`).MatchString(at.name())
	if isPort {
		candidates = []float64{8443, 30443}
	}
	lowest, highest := ptr.Deref(s.Minimum, math.Inf(-1)), ptr.Deref(s.Maximum, math.Inf(1))
	if candidates = append(candidates, lowest); highest <= maxCount || isPort {
		candidates = append(candidates, highest)
	}
	for _, n := range candidates {
		if n >= lowest && n <= highest && !math.IsInf(n, 0) && !slices.Contains(values, any(int64(n))) {
			values = append(values, int64(n))
		}
	}
	return values
}

// example is the nth ordinary value for a schema, or nil if none is known. An object gets its required fields, or else a first one.
func example(s *Schema, at Path, n int) any {
	pick := func(values []any) any {
		if len(values) == 0 {
			return nil
		}
		return values[min(n, len(values)-1)]
	}
	switch known := shapeOf(s); {
	case known != nil:
		return pick(known.parsed(s, at))
	case s == nil || s.Type != "object" && s.Type != "array":
		return pick(scalars(s, at))
	case s.Type == "array":
		return slices.DeleteFunc([]any{example(child(s, item), at.with(item), n)}, func(v any) bool { return v == nil })
	case isMap(s):
		return entries(s, at, 1)
	}
	object, names := Content{}, s.Required
	if len(names) == 0 {
		names = slices.Sorted(maps.Keys(s.Properties))[:min(1, len(s.Properties))]
		if has(s, "name") {
			names = []string{"name"}
		}
	}
	for _, name := range names {
		if value := example(child(s, name), at.with(name), n); value != nil && at.depth() < maxDepth {
			object[name] = value
		}
	}
	return object
}

// parsed returns the shape's values, with whatever else this schema requires.
func (k *shape) parsed(s *Schema, at Path) (values []any) {
	for _, text := range k.values {
		required := Content{}
		for _, name := range s.Required {
			required[name] = least(child(s, name), at.with(name))
		}
		values = append(values, merge(required, parse(text)))
	}
	return values
}

// entries fills a map with n keys.
func entries(s *Schema, at Path, n int) Content {
	keys, filled := words, Content{}
	if isAboutResources.MatchString(at.name()) {
		keys = []string{"cpu", "memory", "ephemeral-storage"}
	}
	for i, key := range keys[:n] {
		if value := example(child(s, key), at.with(key), i%2); value != nil {
			filled[key] = value
		}
	}
	return filled
}
