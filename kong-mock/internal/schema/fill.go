package schema

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reconform/reconform/kong-mock/internal/problem"
	"github.com/reconform/reconform/kong-mock/internal/uuids"
	"github.com/reconform/reconform/kong-mock/internal/value"
)

// Purpose says what an entity is filled in for.
type Purpose int

const (
	// Insert expands shorthands, and adds defaults, nulls and generated values.
	Insert Purpose = iota
	// Check is Insert that also fills the records inside default values.
	Check
	// Update only expands shorthands.
	Update
	// Read is Check that generates nothing, drops unknown members and shows deprecated ones.
	Read
)

type filler struct {
	purpose Purpose
	now     time.Time
	// scratch, if set, lends the new records, for a result that is checked and dropped.
	scratch *scratch
}

// scratch recycles records, so that validating a large document leaves little garbage.
type scratch struct {
	tables []*value.Table
	lent   int
}

// record returns a table of n absent entries. A nil scratch allocates it.
func (s *scratch) record(n int) *value.Table {
	if s == nil {
		return &value.Table{Entries: make([]value.Entry, n)}
	}
	if s.lent == len(s.tables) {
		s.tables = append(s.tables, &value.Table{})
	}
	t := s.tables[s.lent]
	s.lent++
	*t = value.Table{Entries: append(t.Entries[:0], make([]value.Entry, n)...)}
	return t
}

// Fill returns a completed copy of the entity, or the problems of its shorthand fields.
// Every record in the result is new. Lists of scalars and default values may be shared.
func (r *Record) Fill(entity *value.Table, purpose Purpose) (*value.Table, *problem.Tree) {
	return filler{purpose: purpose, now: time.Now()}.record(r, entity)
}

func (fl filler) record(r *Record, in *value.Table) (*value.Table, *problem.Tree) {
	in, problems := r.expandShorthands(in)
	if problems != nil {
		return nil, problems
	}
	r = r.For(in)
	// The result has one entry per field, in the schema's order, and then the unknown members.
	out := fl.scratch.record(len(r.Fields))
	out.List = in.List
	for key, v := range in.All() {
		if i, ok := r.positions[key]; ok {
			out.Entries[i].Value = v
		} else if fl.purpose != Read || key == "ttl" && r.TTL {
			out.Entries = append(out.Entries, value.E(key, v))
		}
	}
	for i, f := range r.Fields {
		v := out.Entries[i].Value
		if f.Auto && fl.purpose <= Check {
			v = fl.generate(f, v)
		}
		if v, problems = fl.field(f, v); problems != nil {
			return nil, problems
		}
		out.Entries[i] = value.E(f.Name, v)
	}
	if fl.purpose == Read {
		for _, s := range r.shorthands {
			if s.replacement != nil {
				out.Set(s.Name, lookup(out, s.replacement))
			}
		}
	}
	return out, nil
}

func (fl filler) generate(f *Field, v value.Value) value.Value {
	switch {
	case f.UUID && v == nil:
		return value.String(uuids.Random())
	case f.Type == String && v == nil:
		return value.String((rand.Text() + rand.Text())[:32])
	case f.Name != "updated_at" && (f.Name != "created_at" || value.IsSet(v)):
		return v
	case f.Type == Number:
		return value.Number(float64(fl.now.UnixMilli()) / 1000)
	}
	return value.Number(fl.now.Unix())
}

func (fl filler) field(f *Field, v value.Value) (value.Value, *problem.Tree) {
	if f.abstract {
		return v, nil
	}
	// Kong takes false for a missing record.
	if fl.purpose != Update && (v == nil || f.Type == RecordType && v == value.Bool(false)) {
		switch {
		case f.Default != nil && f.Type != RecordType && fl.purpose == Insert:
			return f.Default, nil
		case f.Default != nil:
			v = f.Default
		case !f.Required:
			return value.Null{}, nil
		case f.Type == RecordType:
			v = &value.Table{}
		default:
			return nil, nil
		}
	}
	t, ok := v.(*value.Table)
	switch {
	case ok && f.Type == RecordType:
		filled, problems := fl.record(f.Record, t)
		if problems != nil {
			return nil, problems
		}
		return filled, nil
	case ok && f.Elements != nil:
		return fl.collection(f, t), nil
	}
	return v, nil
}

func (fl filler) collection(f *Field, in *value.Table) *value.Table {
	isList := f.Type != Map && in.IsSequence()
	if isList && len(in.List) == 0 {
		return value.List()
	}
	if isList && f.Type == Set {
		in = withoutRepeats(in)
	}
	if f.Elements.Type != RecordType && f.Elements.Elements == nil {
		return in
	}
	// An item with a bad shorthand is silently dropped, and leaves a gap unless it is the last.
	out := in.Clone()
	for i, item := range out.List {
		out.List[i], _ = fl.field(f.Elements, item)
	}
	for len(out.List) > 0 && out.List[len(out.List)-1] == nil {
		out.List = out.List[:len(out.List)-1]
	}
	for i, e := range out.Entries {
		if e.Value != nil {
			out.Entries[i].Value, _ = fl.field(f.Elements, e.Value)
		}
	}
	return out
}

func withoutRepeats(set *value.Table) *value.Table {
	if len(set.List) <= 16 {
		repeats := false
		for i, item := range set.List {
			repeats = repeats || slices.Contains(set.List[:i], item)
		}
		if !repeats {
			return set
		}
	}
	out, seen := value.List(), map[value.Value]bool{}
	for _, item := range set.List {
		if !seen[item] {
			seen[item] = true
			out.List = append(out.List, item)
		}
	}
	return out
}

func (r *Record) expandShorthands(in *value.Table) (*value.Table, *problem.Tree) {
	var problems problem.Tree
	out := in
	for _, s := range r.shorthands {
		v := out.Get(s.Name)
		if v == nil {
			continue
		}
		p := s.Validate(v)
		if p == nil {
			p = s.conflict(out, v)
		}
		if p != nil {
			problems.Set(s.Name, p)
			continue
		}
		if out == in {
			out = in.Clone()
		}
		out.Set(s.Name, nil)
		for key, expanded := range s.expand(v).All() {
			out.Set(key, s.combine(out.Get(key), expanded))
		}
	}
	return out, problems.OrNil()
}

func (s shorthand) conflict(entity *value.Table, old value.Value) *problem.Tree {
	if !s.exclusive || value.IsNull(old) {
		return nil
	}
	var current value.Value = entity
	for _, key := range s.replacement {
		if current = value.Index(current, key); current == nil {
			return nil
		}
	}
	if !value.Truthy(current) || value.IsNull(current) || current == old {
		return nil
	}
	return problem.New(fmt.Sprintf("both deprecated and new field are used but their values mismatch: %s = %s vs %s = %s",
		s.Name, value.Text(old), strings.Join(s.replacement, "."), value.Text(current)))
}

// combine merges an expansion with what the entity gives for the same member. A deprecated
// field yields to the entity, one level deep. Any other overrides it.
func (s shorthand) combine(given, expanded value.Value) value.Value {
	if !s.deprecated || !value.IsSet(given) {
		return expanded
	}
	merged, ok := expanded.(*value.Table)
	if !ok {
		return given
	}
	if given == value.Bool(false) {
		return merged
	}
	merged.List = value.MustTable(given).List
	for key, v := range value.MustTable(given).All() {
		if !value.IsNull(v) || merged.Get(key) == nil {
			merged.Set(key, v)
		}
	}
	return merged
}

// Merge lays a PATCH over a stored entity, record by record.
func (r *Record) Merge(patch, stored *value.Table) *value.Table {
	out := &value.Table{}
	for key, v := range stored.All() {
		out.Set(key, v)
	}
	r = r.For(stored)
	for key, v := range patch.All() {
		if t, ok := v.(*value.Table); ok {
			if f := r.Field(key); f != nil && f.Type == RecordType && !f.abstract {
				v = f.Record.Merge(t, stored.Table(key))
			}
		}
		out.Set(key, v)
	}
	return out
}
