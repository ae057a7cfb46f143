// Package schema fills in defaults and validates documents against schemas in the
// format of Kong's /schemas routes. It knows no particular entity.
package schema

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/reconform/reconform/kong-mock/internal/value"
)

// Type is a field's type, spelled as in a schema.
type Type string

// The field types.
const (
	String     Type = "string"
	Integer    Type = "integer"
	Number     Type = "number"
	Boolean    Type = "boolean"
	Array      Type = "array"
	Set        Type = "set"
	Map        Type = "map"
	RecordType Type = "record"
	Foreign    Type = "foreign"
	Any        Type = "any"
)

// Rule is a check that a schema cannot express. It returns a message, or "" if v passes.
// It is called only with a value of the field's type.
type Rule func(v value.Value) string

// Expansion returns the members that a shorthand field stands for.
type Expansion func(v value.Value) *value.Table

// Field describes one value.
type Field struct {
	Name     string
	Type     Type
	Required bool
	Default  value.Value
	// Auto marks an id, a secret or a timestamp that Kong generates.
	Auto      bool
	UUID      bool
	Unique    bool
	Transient bool
	// Eq and Ne are values that the field must, and must not, have.
	Eq, Ne value.Value
	// Reference is the entity that a Foreign field points to.
	Reference string
	// Elements describes the items of an Array or Set, and the values of a Map.
	Elements *Field
	Record   *Record
	Rule     Rule

	keys          *Field
	target        func() *Record
	abstract      bool
	referenceable bool
	allowsEmpty   bool
	// message replaces that of any failed constraint.
	message     string
	constraints []constraint
}

// Record describes an object.
type Record struct {
	Fields []*Field
	// TTL allows a "ttl" member.
	TTL bool
	// Together lists the sets of which the first, if given, needs all the others.
	Together [][]string
	// Variants, if set, refines the record by the value of one member.
	Variants *Variants

	positions  map[string]int
	shorthands []shorthand
	checks     []check
	refined    sync.Map // Variant name to *Record.
}

// Variants describes how a plugin's name, or a route's protocol, selects further rules.
type Variants struct {
	Key string
	// Unknown is the message for a name that Find does not know, with a %s for the name.
	Unknown string
	// Find returns the fields to replace and the checks to add, or nil.
	Find func(name string) *Record
}

type shorthand struct {
	*Field
	expand     Expansion
	deprecated bool
	// replacement is the path of the field that took its place, if any.
	replacement []string
	// exclusive refuses a value that differs from the replacement's.
	exclusive bool
}

// NewRecord returns a record of the given fields and no other rules.
func NewRecord(fields ...*Field) *Record { return (&Record{}).With(fields...) }

// With returns a copy of r in which the given fields replace those of the same name, or follow them.
func (r *Record) With(fields ...*Field) *Record { return r.with(fields, nil) }

func (r *Record) with(fields []*Field, checks []check) *Record {
	out := &Record{
		Fields: slices.Clone(r.Fields), TTL: r.TTL, Together: r.Together, Variants: r.Variants,
		positions: map[string]int{}, shorthands: r.shorthands, checks: slices.Concat(r.checks, checks),
	}
	for i, f := range out.Fields {
		out.positions[f.Name] = i
	}
	for _, f := range fields {
		if i, ok := out.positions[f.Name]; ok {
			out.Fields[i] = f
		} else {
			out.positions[f.Name] = len(out.Fields)
			out.Fields = append(out.Fields, f)
		}
	}
	for i := range out.checks {
		out.checks[i].bind(out)
	}
	return out
}

// Field returns the field at the path, or nil.
func (r *Record) Field(path ...string) *Field {
	if r == nil {
		return nil
	}
	i, ok := r.positions[path[0]]
	if !ok {
		return nil
	}
	if len(path) == 1 {
		return r.Fields[i]
	}
	return r.Fields[i].Record.Field(path[1:]...)
}

// variant returns r refined for the entity, or nil if the entity names no known variant.
// Of a list of names, the first known one counts.
func (r *Record) variant(entity *value.Table) *Record {
	key := entity.Get(r.Variants.Key)
	if list, ok := key.(*value.Table); ok {
		for _, item := range list.List {
			if found := r.variantNamed(item); found != nil {
				return found
			}
		}
	}
	return r.variantNamed(key)
}

func (r *Record) variantNamed(key value.Value) *Record {
	name, ok := key.(value.String)
	if !ok {
		return nil
	}
	if known, ok := r.refined.Load(key); ok {
		return known.(*Record)
	}
	extra := r.Variants.Find(string(name))
	if extra == nil {
		return nil
	}
	refined := r.with(extra.Fields, extra.checks)
	// The name points into a request's body, which the cache must not keep alive.
	r.refined.Store(value.String(strings.Clone(string(name))), refined)
	return refined
}

// For returns r refined for the entity, or r itself if no variant applies.
func (r *Record) For(entity *value.Table) *Record {
	if r.Variants != nil {
		if refined := r.variant(entity); refined != nil {
			return refined
		}
	}
	return r
}

// compilePattern translates the Lua patterns that Kong's schemas use.
func compilePattern(pattern string) *regexp.Regexp {
	classes := map[byte]string{'a': "alpha", 'd': "digit", 'l': "lower", 'p': "punct", 's': "space", 'u': "upper", 'w': "alnum", 'x': "xdigit"}
	out, inSet := "(?s)", false
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '%':
			i++
			if class, ok := classes[pattern[i]]; !ok {
				out += `\` + pattern[i:i+1]
			} else if inSet {
				out += "[:" + class + ":]"
			} else {
				out += "[[:" + class + ":]]"
			}
		case c == '-' && !inSet && !strings.ContainsAny(out[len(out)-1:], "^+*?)"): // Else it is a literal.
			out += "*"
		case strings.IndexByte(`\{}|`, c) >= 0:
			out += `\` + string(c)
		default:
			inSet = c == '[' || inSet && c != ']'
			out += string(c)
		}
	}
	return regexp.MustCompile(out)
}
