// Package value holds documents the way Kong sees them once decoded. One table type
// serves as both list and object, so {} and [] are the same, and null differs from absent.
package value

import (
	"iter"
	"math"
	"slices"
	"strconv"
)

// Value is a Null, Bool, Number, String or *Table. A nil Value is an absent one.
type Value interface{ isValue() }

// The scalar values.
type (
	Null   struct{}
	Bool   bool
	Number float64
	String string
)

func (Null) isValue()   {}
func (Bool) isValue()   {}
func (Number) isValue() {}
func (String) isValue() {}
func (*Table) isValue() {}

// Entry is a named member of a Table. An Entry with a nil Value counts as absent.
type Entry struct {
	Key   string
	Value Value
}

// Table is a list, an object, or both. A nil *Table reads as empty.
type Table struct {
	List []Value
	// Entries may be read freely. Only Set adds to them, and keeps the index in step.
	Entries []Entry
	// Array makes an empty table encode as [] rather than {}.
	Array bool

	index map[string]int
}

// Tables up to this size are searched in order, which beats hashing.
const scanLimit = 48

// Object returns a table of the given members, whose keys must differ.
func Object(entries ...Entry) *Table { return &Table{Entries: entries} }

// E returns an Entry.
func E(key string, v Value) Entry { return Entry{key, v} }

// List returns a table that encodes as a JSON array even when empty.
func List(items ...Value) *Table { return &Table{List: items, Array: true} }

// Strings returns a List of strings.
func Strings(items ...string) *Table {
	t := List()
	for _, s := range items {
		t.List = append(t.List, String(s))
	}
	return t
}

func (t *Table) find(key string) int {
	if t.index != nil {
		if i, ok := t.index[key]; ok {
			return i
		}
		return -1
	}
	for i := range t.Entries {
		if t.Entries[i].Key == key {
			return i
		}
	}
	return -1
}

// Get returns the member named key, or nil.
func (t *Table) Get(key string) Value {
	if t == nil {
		return nil
	}
	if i := t.find(key); i >= 0 {
		return t.Entries[i].Value
	}
	return nil
}

// GetAt is Get for a member that is likely to be the entry at i.
func (t *Table) GetAt(i int, key string) Value {
	if i < len(t.Entries) && t.Entries[i].Key == key {
		return t.Entries[i].Value
	}
	return t.Get(key)
}

// Table returns the member named key if it is a table, else nil.
func (t *Table) Table(key string) *Table {
	member, _ := t.Get(key).(*Table)
	return member
}

// Text returns the member named key if it is a string, else "".
func (t *Table) Text(key string) string {
	member, _ := t.Get(key).(String)
	return string(member)
}

// Items returns the list part.
func (t *Table) Items() []Value {
	if t == nil {
		return nil
	}
	return t.List
}

// Set replaces or adds a member. A nil v removes it.
func (t *Table) Set(key string, v Value) {
	if i := t.find(key); i >= 0 {
		t.Entries[i].Value = v
		return
	}
	if v == nil {
		return
	}
	t.Entries = append(t.Entries, Entry{key, v})
	switch {
	case t.index != nil:
		t.index[key] = len(t.Entries) - 1
	case len(t.Entries) > scanLimit:
		t.index = make(map[string]int, 2*len(t.Entries))
		for i, e := range t.Entries {
			t.index[e.Key] = i
		}
	}
}

// All yields the named members in order.
func (t *Table) All() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if t == nil {
			return
		}
		for _, e := range t.Entries {
			if e.Value != nil && !yield(e.Key, e.Value) {
				return
			}
		}
	}
}

// HasNames reports whether t has a named member.
func (t *Table) HasNames() bool {
	for range t.All() {
		return true
	}
	return false
}

// Empty reports whether t has no members of either kind.
func (t *Table) Empty() bool { return len(t.Items()) == 0 && !t.HasNames() }

// IsSequence reports whether t is a list without gaps. An empty table is one.
func (t *Table) IsSequence() bool { return !t.HasNames() && !slices.Contains(t.List, nil) }

// Clone returns a copy of t that shares its members.
func (t *Table) Clone() *Table {
	// The room is for the id and the parent reference that entities gain.
	entries := append(make([]Entry, 0, len(t.Entries)+2), t.Entries...)
	return &Table{List: slices.Clone(t.List), Entries: entries, Array: t.Array}
}

// IsNull reports whether v is an explicit null.
func IsNull(v Value) bool { return v == Null{} }

// IsSet reports whether v is neither absent nor null.
func IsSet(v Value) bool { return v != nil && !IsNull(v) }

// Truthy is Lua's truth: everything but absent and false, so null too.
func Truthy(v Value) bool { return v != nil && v != Bool(false) }

// NonEmpty reports whether v is set, and is not an empty string or table.
func NonEmpty(v Value) bool {
	if t, ok := v.(*Table); ok {
		return !t.Empty()
	}
	return IsSet(v) && v != String("")
}

// Text renders v as it appears in Kong's messages.
func Text(v Value) string {
	switch v := v.(type) {
	case String:
		return string(v)
	case Number:
		return formatNumber(float64(v), 14)
	case Bool:
		return strconv.FormatBool(bool(v))
	case Null:
		return "userdata: NULL"
	case *Table:
		return "table: 0x7f0000000000"
	}
	return "nil"
}

// formatNumber is C's %.<digits>g.
func formatNumber(f float64, digits int) string {
	switch {
	case math.IsNaN(f):
		return "nan"
	case math.IsInf(f, 1):
		return "inf"
	case math.IsInf(f, -1):
		return "-inf"
	case f == math.Trunc(f) && math.Abs(f) < 1e14:
		return strconv.FormatInt(int64(f), 10)
	}
	return strconv.FormatFloat(f, 'g', digits, 64)
}
