package schema

import (
	"slices"

	"github.com/reconform/reconform/kong-mock/internal/value"
)

// Code supplies what a schema's JSON leaves out, because in Kong it is a function.
//
// A path is the schema's name followed by ".field" for a member, "[]" for the items of
// a list or the values of a map, and "{}" for the keys of a map.
type Code interface {
	// Rule returns the rule of the field at the path, or nil.
	Rule(path string) Rule
	// EntityRule returns the custom entity check of the record that reads the given fields.
	EntityRule(path string, sources []string) Rule
	// Expansion returns the meaning of a shorthand field that names no replacement.
	Expansion(path string) Expansion
	// Record returns the entity that a foreign field names. It is called only while validating.
	Record(entity string) *Record
}

// Parse reads a schema. Schemas are part of the program, so a malformed one panics.
func Parse(spec *value.Table, path string, code Code) *Record {
	r := &Record{}
	var fields []*Field
	for name, fieldSpec := range members(spec.Table("fields")) {
		fields = append(fields, parseField(name, fieldSpec, path+"."+name, code))
	}
	for name, fieldSpec := range members(spec.Table("shorthand_fields")) {
		r.shorthands = append(r.shorthands, parseShorthand(name, fieldSpec, path+"."+name, code))
	}
	for kind, arg := range members(spec.Table("entity_checks")) {
		r.checks = append(r.checks, parseCheck(kind, arg, path, code))
	}
	return r.With(fields...)
}

// members walks a list of objects of one member each, the form in which schemas keep order.
func members(list *value.Table) func(func(string, *value.Table) bool) {
	return func(yield func(string, *value.Table) bool) {
		for _, item := range list.Items() {
			for name, spec := range item.(*value.Table).All() {
				if !yield(name, spec.(*value.Table)) {
					return
				}
			}
		}
	}
}

func parseField(name string, spec *value.Table, path string, code Code) *Field {
	f := Field{Name: name, Rule: code.Rule(path)}.refine(spec, path, code)
	if f.Type == RecordType {
		f.Record = Parse(spec, path, code)
	}
	if f.Type == Foreign {
		f.target = func() *Record { return code.Record(f.Reference) }
	}
	if list, ok := f.Default.(*value.Table); ok && (f.Type == Array || f.Type == Set) {
		f.Default = value.List(list.List...)
	}
	return f
}

// refine returns f with the attributes that spec sets. The conditions of an entity check
// are partial fields, laid over the field that they test.
func (f Field) refine(spec *value.Table, path string, code Code) *Field {
	f.constraints = slices.Clone(f.constraints)
	flags := map[string]*bool{
		"required": &f.Required, "auto": &f.Auto, "uuid": &f.UUID, "unique": &f.Unique,
		"transient": &f.Transient, "abstract": &f.abstract, "referenceable": &f.referenceable,
	}
	for key, v := range spec.All() {
		if flag := flags[key]; flag != nil {
			*flag = value.Truthy(v)
		}
		switch key {
		case "type":
			f.Type = Type(value.Text(v))
		case "default":
			f.Default = v
		case "eq":
			f.Eq = v
		case "ne":
			f.Ne = v
		case "err":
			f.message = value.Text(v)
		case "reference":
			f.Reference = value.Text(v)
		case "len_min":
			f.allowsEmpty = v == value.Number(0)
		case "elements", "values":
			f.Elements = parseField("", v.(*value.Table), path+"[]", code)
			f.Elements.Required = true
		case "keys":
			f.keys = parseField("", v.(*value.Table), path+"{}", code)
		}
		f.constrain(key, v)
	}
	if f.Type == String && !f.constrained("len_min") {
		f.constrain("len_min", value.Number(1))
	}
	return &f
}

func parseShorthand(name string, spec *value.Table, path string, code Code) shorthand {
	s := shorthand{Field: parseField(name, spec, path, code), replacement: texts(spec.Get("translate_backwards"))}
	s.deprecated = spec.Get("deprecation") != nil || s.replacement != nil
	// translate_backwards is the older spelling, which tolerated a conflict.
	if replacements := spec.Table("deprecation").Table("replaced_with").Items(); len(replacements) > 0 {
		s.replacement, s.exclusive = texts(replacements[0].(*value.Table).Get("path")), true
	}
	if s.replacement == nil {
		s.expand = code.Expansion(path)
		return s
	}
	s.expand = func(v value.Value) *value.Table {
		for _, key := range slices.Backward(s.replacement) {
			v = value.Object(value.E(key, v))
		}
		return v.(*value.Table)
	}
	return s
}

// texts renders the items of a list, if v is one.
func texts(v value.Value) []string {
	list, _ := v.(*value.Table)
	var out []string
	for _, item := range list.Items() {
		out = append(out, value.Text(item))
	}
	return out
}
