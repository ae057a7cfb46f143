package schema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reconform/reconform/kong-mock/internal/problem"
	"github.com/reconform/reconform/kong-mock/internal/value"
)

const (
	allOrNone  = "all or none of these fields must be set: "
	atLeastOne = "at least one of these fields must be non-empty: "
)

// check is a rule over several fields of a record.
type check struct {
	kind string
	arg  *value.Table
	// names are the fields that it reads, and paths the same, split at the dots.
	names []string
	paths [][]string
	// needed is how many of the names, from the first, must be present for it to run.
	needed int
	// onMissing runs it with every field absent, and onInvalid despite their own errors.
	onMissing, onInvalid bool
	rule                 Rule
	path                 string
	code                 Code

	// These depend on the record, and are set by bind.
	fields []*Field
	// positions are where a filled record has the first key of each path.
	positions                     []int
	ifMatch, elseMatch, thenMatch *Field
}

func parseCheck(kind string, arg *value.Table, path string, code Code) check {
	c := check{kind: kind, arg: arg, names: texts(arg), path: path, code: code}
	switch kind {
	case "at_least_one_of":
		c.onMissing, c.onInvalid = true, true
	case "only_one_of", "distinct":
		c.needed, c.onInvalid = len(c.names), true
	case "mutually_required", "mutually_exclusive":
		c.onMissing = true
	case "mutually_exclusive_sets":
		c.names, c.onMissing = slices.Concat(texts(arg.Get("set1")), texts(arg.Get("set2"))), true
	case "conditional":
		c.names, c.needed, c.onInvalid = []string{arg.Text("if_field"), arg.Text("then_field")}, 1, true
	case "conditional_at_least_one_of":
		c.names = slices.Concat([]string{arg.Text("if_field")}, texts(arg.Get("then_at_least_one_of")), texts(arg.Get("else_then_at_least_one_of")))
		c.onMissing, c.onInvalid = true, true
	case "custom_entity_check":
		c.names = texts(arg.Get("field_sources"))
		c.rule = code.EntityRule(path, c.names)
		c.onInvalid = value.Truthy(arg.Get("run_with_invalid_fields"))
		if !value.Truthy(arg.Get("run_with_missing_fields")) {
			c.needed = len(c.names)
		}
	default:
		panic("unknown entity check " + kind)
	}
	c.paths = splitPaths(c.names)
	return c
}

func splitPaths(names []string) [][]string {
	paths := make([][]string, len(names))
	for i, name := range names {
		paths[i] = strings.Split(name, ".")
	}
	return paths
}

// bind resolves the check's fields in r. A variant's check may name fields of the record
// that it refines, and is bound again with those.
func (c *check) bind(r *Record) {
	c.fields, c.positions = make([]*Field, len(c.paths)), make([]int, len(c.paths))
	for i, path := range c.paths {
		c.fields[i], c.positions[i] = r.Field(path...), r.positions[path[0]]
	}
	condition := func(key string, i int) *Field {
		spec := c.arg.Table(key)
		if spec == nil || c.fields[i] == nil {
			return nil
		}
		path := c.path + "." + c.names[i] + ":" + key
		f := c.fields[i].refine(spec, path, c.code)
		if rule := c.code.Rule(path); rule != nil {
			f.Rule = rule
		}
		return f
	}
	c.ifMatch, c.elseMatch, c.thenMatch = condition("if_match", 0), condition("else_match", 0), condition("then_match", 1)
}

// lookup follows a path through an entity. Nothing is below null.
func lookup(v value.Value, path []string) value.Value {
	for _, key := range path {
		if !value.IsSet(v) {
			return nil
		}
		v = value.Index(v, key)
	}
	return v
}

func report(problems *problem.Tree, path []string, p *problem.Tree) {
	for _, key := range path[:len(path)-1] {
		problems = problems.Branch(key)
	}
	problems.Set(path[len(path)-1], p)
}

func countGiven(entity *value.Table, paths [][]string) int {
	n := 0
	for _, path := range paths {
		if value.NonEmpty(lookup(entity, path)) {
			n++
		}
	}
	return n
}

func (c *check) run(entity *value.Table, p pass, problems *problem.Tree) {
	var absent [][]string
	anyPresent, anyInvalid := false, false
	for i, path := range c.paths {
		v := lookup(entity.GetAt(c.positions[i], path[0]), path[1:])
		if c.fields[i].isVaultReference(v) {
			return
		}
		if v == nil && i < c.needed {
			absent = append(absent, path)
		}
		anyPresent = anyPresent || v != nil
		// Kong looks for the error under the dotted name, so it misses those of nested fields.
		anyInvalid = anyInvalid || problems.Named[c.names[i]] != nil
	}
	runsOnNothing := c.onMissing && p.complete
	if anyInvalid && !c.onInvalid || !anyPresent && !runsOnNothing {
		return
	}
	for _, path := range absent {
		message := "field required for entity check"
		if p.updating {
			message += " when updating"
		}
		report(problems, path, problem.New(message))
	}
	if absent != nil {
		return
	}
	if message := c.evaluate(entity, problems); message != "" {
		if p.updating && strings.HasPrefix(message, atLeastOne) {
			message = "when updating, " + message
		}
		problems.Branch(problem.EntityKey).Append(message)
	}
}

func (c *check) evaluate(entity *value.Table, problems *problem.Tree) string {
	switch c.kind {
	case "custom_entity_check":
		return c.rule(entity)
	case "conditional":
		return c.conditional(entity, problems)
	case "conditional_at_least_one_of":
		return c.conditionalAtLeastOne(entity)
	case "mutually_exclusive_sets":
		return c.exclusiveSets(entity)
	}
	switch given := countGiven(entity, c.paths); {
	case c.kind == "at_least_one_of" && given == 0:
		return atLeastOne + quoted(c.names)
	case c.kind == "only_one_of" && given != 1:
		return "exactly one of these fields must be non-empty: " + quoted(c.names)
	case c.kind == "mutually_required" && given != 0 && given != len(c.names):
		return allOrNone + quoted(c.names)
	case c.kind == "mutually_exclusive" && given > 1:
		return "only one or none of these fields must be set: " + quoted(c.names)
	case c.kind == "distinct" && given > 1 && c.repeats(entity):
		return "values of these fields must be distinct: " + quoted(c.names)
	}
	return ""
}

func (c *check) repeats(entity *value.Table) bool {
	var seen []value.Value
	for _, path := range c.paths {
		v := lookup(entity, path)
		if value.NonEmpty(v) && slices.Contains(seen, v) {
			return true
		}
		seen = append(seen, v)
	}
	return false
}

func (c *check) conditional(entity *value.Table, problems *problem.Tree) string {
	if c.ifMatch.Validate(lookup(entity, c.paths[0])) != nil {
		return ""
	}
	then := lookup(entity, c.paths[1])
	if then == nil {
		then = value.Null{}
	}
	failure, message := c.thenMatch.Validate(then), c.arg.Text("then_err")
	if failure == nil {
		return ""
	}
	if value.IsNull(then) && value.Truthy(c.arg.Table("then_match").Get("required")) {
		failure, message = problem.New(missing), ""
	}
	report(problems, c.paths[1], failure)
	return strings.Replace(cmp.Or(message, "failed conditional validation given value of field '%s'"), "%s", c.names[0], 1)
}

func (c *check) conditionalAtLeastOne(entity *value.Table) string {
	v := lookup(entity, c.paths[0])
	if v == nil {
		return ""
	}
	from, to, message := 1, 1+len(c.arg.Table("then_at_least_one_of").List), c.arg.Text("then_err")
	if c.ifMatch.Validate(v) != nil {
		if c.elseMatch == nil || c.elseMatch.Validate(v) != nil {
			return ""
		}
		from, to, message = to, len(c.paths), c.arg.Text("else_then_err")
	}
	if countGiven(entity, c.paths[from:to]) > 0 {
		return ""
	}
	return strings.Replace(cmp.Or(message, atLeastOne+"%s"), "%s", quoted(c.names[from:to]), 1)
}

func (c *check) exclusiveSets(entity *value.Table) string {
	var given [2][]string
	for i, path := range c.paths {
		if set := min(i/len(c.arg.Table("set1").List), 1); value.NonEmpty(lookup(entity, path)) {
			given[set] = append(given[set], c.names[i])
		}
	}
	if given[0] == nil || given[1] == nil {
		return ""
	}
	return "these sets are mutually exclusive: (" + quoted(given[0]) + "), (" + quoted(given[1]) + ")"
}
