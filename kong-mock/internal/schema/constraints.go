package schema

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/reconform/reconform/kong-mock/internal/regexsyntax"
	"github.com/reconform/reconform/kong-mock/internal/uuids"
	"github.com/reconform/reconform/kong-mock/internal/value"
)

// constraint is one attribute of a field that limits its values.
type constraint struct {
	name string
	test Rule
}

// A field reports only its first failed constraint, in this order. Its Rule runs last.
var constraintOrder = []string{
	"eq", "ne", "not_one_of", "one_of", "gt", "timestamp", "uuid", "is_regex", "between",
	"len_eq", "len_min", "len_max", "starts_with", "not_match", "match_none", "match",
	"match_all", "match_any", "contains", "mutually_exclusive_subsets",
}

func (f *Field) constrained(name string) bool {
	return slices.ContainsFunc(f.constraints, func(c constraint) bool { return c.name == name })
}

// constrain adds or replaces a constraint, if name is one.
func (f *Field) constrain(name string, arg value.Value) {
	if !slices.Contains(constraintOrder, name) {
		return
	}
	f.constraints = slices.DeleteFunc(f.constraints, func(c constraint) bool { return c.name == name })
	f.constraints = append(f.constraints, constraint{name, newTest(name, arg)})
	slices.SortFunc(f.constraints, func(a, b constraint) int {
		return slices.Index(constraintOrder, a.name) - slices.Index(constraintOrder, b.name)
	})
}

// demand returns a Rule that gives the message unless ok.
func demand(message string, ok func(value.Value) bool) Rule {
	return func(v value.Value) string {
		if ok(v) {
			return ""
		}
		return message
	}
}

// demandNaming is demand for a message that ends in the value.
func demandNaming(prefix string, ok func(string) bool) Rule {
	return func(v value.Value) string {
		if ok(value.Text(v)) {
			return ""
		}
		return prefix + value.Text(v)
	}
}

func newTest(name string, arg value.Value) Rule {
	text := value.Text(arg)
	list, _ := arg.(*value.Table)
	n, _ := arg.(value.Number)
	switch name {
	case "eq":
		return demand("value must be "+text, func(v value.Value) bool { return v == arg })
	case "ne":
		return demand("value must not be "+text, func(v value.Value) bool { return v != arg })
	case "one_of":
		return demand("expected one of: "+strings.Join(texts(list), ", "), func(v value.Value) bool { return slices.Contains(list.List, v) })
	case "not_one_of":
		return demand("must not be one of: "+strings.Join(texts(list), ", "), func(v value.Value) bool { return !slices.Contains(list.List, v) })
	case "gt":
		return demand("value must be greater than "+text, func(v value.Value) bool { return v.(value.Number) > n })
	case "timestamp":
		return demand("expected a valid timestamp", func(v value.Value) bool { return v.(value.Number) > 0 })
	case "uuid":
		return demand("expected a valid UUID", func(v value.Value) bool { return uuids.Valid(value.Text(v)) })
	case "is_regex":
		return demandNaming("not a valid regex: ", func(s string) bool { return regexsyntax.CheckPCRE(s) == nil })
	case "between":
		low, high := list.List[0].(value.Number), list.List[1].(value.Number)
		return demand(fmt.Sprintf("value should be between %d and %d", int64(low), int64(high)), func(v value.Value) bool {
			outside := v.(value.Number) < low || v.(value.Number) > high
			return !outside
		})
	case "len_eq":
		return demand("length must be "+text, func(v value.Value) bool { return length(v) == int(n) })
	case "len_min":
		return demand("length must be at least "+text, func(v value.Value) bool { return length(v) >= int(n) })
	case "len_max":
		return demand("length must be at most "+text, func(v value.Value) bool { return length(v) <= int(n) })
	case "starts_with":
		return demand("should start with: "+text, func(v value.Value) bool { return strings.HasPrefix(value.Text(v), text) })
	case "contains":
		return demand("expected to contain: "+text, func(v value.Value) bool { return slices.Contains(v.(*value.Table).List, arg) })
	case "match", "not_match":
		pattern := compilePattern(text)
		return demandNaming("invalid value: ", func(s string) bool { return pattern.MatchString(s) == (name == "match") })
	case "match_all", "match_none":
		return matchEach(list, name == "match_all")
	case "match_any":
		return matchAny(list)
	}
	return exclusiveSubsets(list)
}

func length(v value.Value) int {
	t, ok := v.(*value.Table)
	if !ok {
		return len(value.Text(v))
	}
	n := len(t.List)
	for range t.All() {
		n++
	}
	return n
}

func matchEach(cases *value.Table, want bool) Rule {
	var patterns []*regexp.Regexp
	for _, c := range cases.List {
		patterns = append(patterns, compilePattern(c.(*value.Table).Text("pattern")))
	}
	return func(v value.Value) string {
		for i, pattern := range patterns {
			if pattern.MatchString(value.Text(v)) != want {
				if message := cases.List[i].(*value.Table).Text("err"); message != "" {
					return message
				}
				return "invalid value: " + value.Text(v)
			}
		}
		return ""
	}
}

func matchAny(spec *value.Table) Rule {
	var patterns []*regexp.Regexp
	for _, pattern := range texts(spec.Get("patterns")) {
		patterns = append(patterns, compilePattern(pattern))
	}
	matches := func(s string) bool {
		return slices.ContainsFunc(patterns, func(p *regexp.Regexp) bool { return p.MatchString(s) })
	}
	if message := spec.Text("err"); message != "" {
		return demand(message, func(v value.Value) bool { return matches(value.Text(v)) })
	}
	return demandNaming("invalid value: ", matches)
}

func exclusiveSubsets(subsets *value.Table) Rule {
	subsetOf := map[value.Value]string{}
	for _, subset := range subsets.List {
		for _, member := range subset.(*value.Table).List {
			subsetOf[member] = "(" + quoted(texts(subset)) + ")"
		}
	}
	return func(v value.Value) string {
		touched := make([]string, 0, 4)
		for _, item := range v.(*value.Table).List {
			if subset, ok := subsetOf[item]; ok && !slices.Contains(touched, subset) {
				touched = append(touched, subset)
			}
		}
		if len(touched) <= 1 {
			return ""
		}
		return "these sets are mutually exclusive: " + strings.Join(touched, ", ")
	}
}

func quoted(names []string) string { return "'" + strings.Join(names, "', '") + "'" }
