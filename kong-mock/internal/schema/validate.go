package schema

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/reconform/reconform/kong-mock/internal/problem"
	"github.com/reconform/reconform/kong-mock/internal/value"
)

// MustBeNull is the message for a field that may not be set.
const MustBeNull = "value must be null"

const missing = "required field missing"

// Validate checks an entity as it stands. The records inside it are filled in first.
func (r *Record) Validate(entity *value.Table) *problem.Tree {
	return r.validate(entity, pass{complete: true, scratch: &scratch{}})
}

// ValidateFilled checks the result of Fill for the purpose Check.
func (r *Record) ValidateFilled(entity *value.Table) *problem.Tree {
	return r.validate(entity, pass{complete: true, filled: true})
}

// ValidateUpdate checks the result of Merge.
func (r *Record) ValidateUpdate(entity *value.Table) *problem.Tree {
	return r.validate(entity, pass{updating: true})
}

// Validate checks one value.
func (f *Field) Validate(v value.Value) *problem.Tree { return f.validate(v, pass{}) }

// pass holds the circumstances of a validation.
type pass struct {
	// complete demands the required fields. A reference or a PATCH may leave them out.
	complete bool
	// filled says that every record below has its defaults already.
	filled   bool
	updating bool
	scratch  *scratch
}

func (r *Record) validate(entity *value.Table, p pass) *problem.Tree {
	var problems problem.Tree
	if r.Variants != nil {
		refined := r.variant(entity)
		if refined == nil {
			problems.Set(r.Variants.Key, r.Variants.unknown(entity.Get(r.Variants.Key)))
			return problems.OrNil()
		}
		r = refined
	}
	for i := range entity.List {
		problems.SetItem(i+1, problem.New("unknown field"))
	}
	for i, e := range entity.Entries {
		if e.Value == nil || e.Key == "updated_at" || e.Key == "ttl" && r.TTL {
			continue
		}
		if i < len(r.Fields) && r.Fields[i].Name == e.Key {
			problems.Set(e.Key, r.Fields[i].validate(e.Value, p))
		} else if f := r.Field(e.Key); f != nil {
			problems.Set(e.Key, f.validate(e.Value, p))
		} else {
			problems.Set(e.Key, problem.New("unknown field"))
		}
	}
	for i, f := range r.Fields {
		if f.Required && p.complete && entity.GetAt(i, f.Name) == nil {
			problems.Set(f.Name, problem.New(missing))
		}
	}
	for i := range r.checks {
		r.checks[i].run(entity, p, &problems)
	}
	for _, names := range r.Together {
		if value.NonEmpty(entity.Get(names[0])) && countGiven(entity, splitPaths(names)) != len(names) {
			problems.Branch(problem.EntityKey).Append(allOrNone + quoted(names))
		}
	}
	return problems.OrNil()
}

func (v *Variants) unknown(key value.Value) *problem.Tree {
	if !value.IsSet(key) {
		return problem.New(missing)
	}
	if _, ok := key.(value.String); !ok {
		list := value.MustTable(key).List
		if key = nil; len(list) > 0 {
			key = list[0]
		}
	}
	return problem.New(fmt.Sprintf(v.Unknown, value.Text(key)))
}

func (f *Field) validate(v value.Value, p pass) *problem.Tree {
	switch {
	case value.IsNull(v) && value.IsNull(f.Ne):
		return problem.New(cmp.Or(f.message, "value must not be null"))
	case value.IsNull(v) && value.IsSet(f.Eq):
		return problem.New("value must be " + value.Text(f.Eq))
	case value.IsNull(v) && f.Required:
		return problem.New(missing)
	case value.IsNull(v):
		return nil
	case value.IsNull(f.Eq):
		return problem.New(cmp.Or(f.message, MustBeNull))
	case f.isVaultReference(v):
		return nil
	}
	if problems := f.validateType(v, p); problems != nil {
		return problems
	}
	for _, c := range f.constraints {
		if message := c.test(v); message != "" {
			return problem.New(cmp.Or(f.message, message))
		}
	}
	if f.Rule != nil {
		if message := f.Rule(v); message != "" {
			return problem.New(cmp.Or(f.message, message))
		}
	}
	return nil
}

// IsVaultReference reports whether v names a secret in a vault, and so escapes validation.
func IsVaultReference(v value.Value) bool {
	s, ok := v.(value.String)
	return ok && strings.HasPrefix(string(s), "{vault://") && strings.HasSuffix(string(s), "}")
}

func (f *Field) isVaultReference(v value.Value) bool {
	return f != nil && f.referenceable && f.Type == String && IsVaultReference(v)
}

func (f *Field) validateType(v value.Value, p pass) *problem.Tree {
	t, ok := v.(*value.Table)
	article := "a "
	switch f.Type {
	case String:
		_, ok = v.(value.String)
	case Boolean:
		_, ok = v.(value.Bool)
	case Number:
		_, ok = v.(value.Number)
	case Integer:
		n, isNumber := v.(value.Number)
		article, ok = "an ", isNumber && float64(n) == math.Floor(float64(n)) && !math.IsInf(float64(n), 0)
	case Array, Set:
		if ok && t.IsSequence() {
			return f.validateItems(t, p)
		}
		if ok = false; f.Type == Array {
			article = "an "
		}
	case Map:
		if ok {
			return f.validateMap(t, p)
		}
	case RecordType:
		if ok {
			return f.validateRecord(t, p)
		}
	case Foreign:
		return f.validateReference(v)
	default:
		ok = true
	}
	if ok {
		return nil
	}
	return problem.New("expected " + article + string(f.Type))
}

func (f *Field) validateItems(list *value.Table, p pass) *problem.Tree {
	var problems problem.Tree
	for i, item := range list.List {
		problems.SetItem(i+1, f.Elements.validate(item, p))
	}
	return problems.OrNil()
}

// validateMap reports the first bad key or value only, and not which it was.
func (f *Field) validateMap(m *value.Table, p pass) *problem.Tree {
	if len(m.List) > 0 {
		return f.keys.validate(value.Number(1), p)
	}
	for key, v := range m.All() {
		if problems := f.keys.validate(value.String(key), p); problems != nil {
			return problems
		}
		if problems := f.Elements.validate(v, p); problems != nil {
			return problems
		}
	}
	return nil
}

func (f *Field) validateRecord(t *value.Table, p pass) *problem.Tree {
	if !p.filled {
		var problems *problem.Tree
		if p.scratch != nil {
			p.scratch.lent = 0 // The previous record is done with.
		}
		if t, problems = (filler{Check, time.Now(), p.scratch}).record(f.Record, t); problems != nil {
			value.Crash() // Kong goes on to validate the missing result.
		}
	}
	return f.Record.validate(t, pass{complete: true, filled: true, updating: p.updating})
}

// validateReference accepts any object with a valid id. Failing that, the faults of the
// object as a partial entity come before that of the id.
func (f *Field) validateReference(v value.Value) *problem.Tree {
	target := f.target()
	var problems problem.Tree
	switch id := value.Index(v, "id"); {
	case !value.Truthy(id):
		problems.Set("id", problem.New("missing primary key"))
	case value.IsNull(id):
		problems.Set("id", problem.New(missing))
	default:
		problems.Set("id", target.Field("id").Validate(id))
	}
	if t, ok := v.(*value.Table); ok && !problems.Empty() {
		if partial := target.validate(t, pass{}); partial != nil {
			return partial
		}
	}
	return problems.OrNil()
}
