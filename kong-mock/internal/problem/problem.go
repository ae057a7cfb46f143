// Package problem holds validation errors in the shape of the input that they describe.
package problem

import (
	"maps"
	"slices"

	"github.com/reconform/reconform/kong-mock/internal/value"
)

// EntityKey names the list of messages that concern a record as a whole.
const EntityKey = "@entity"

// Tree is a message, or the problems of an object's members and a list's items.
// A nil *Tree is no problem.
type Tree struct {
	Message string
	Named   map[string]*Tree
	// Items counts from 1.
	Items map[int]*Tree
}

// New returns a message.
func New(message string) *Tree { return &Tree{Message: message} }

// IsMessage reports whether t is a leaf.
func (t *Tree) IsMessage() bool { return t != nil && t.Message != "" }

// Empty reports whether t holds nothing.
func (t *Tree) Empty() bool {
	return t == nil || t.Message == "" && len(t.Named)+len(t.Items) == 0
}

// OrNil returns nil for an empty tree, else a copy of its root. A caller can so collect
// into a variable that costs no allocation when all is well.
func (t Tree) OrNil() *Tree {
	if t.Empty() {
		return nil
	}
	return &Tree{Message: t.Message, Named: t.Named, Items: t.Items}
}

// Set records p under name. A nil p is ignored.
func (t *Tree) Set(name string, p *Tree) {
	if p == nil {
		return
	}
	if t.Named == nil {
		t.Named = map[string]*Tree{}
	}
	t.Named[name] = p
}

// SetItem records p at the index i. A nil p is ignored.
func (t *Tree) SetItem(i int, p *Tree) {
	if p == nil {
		return
	}
	if t.Items == nil {
		t.Items = map[int]*Tree{}
	}
	t.Items[i] = p
}

// Branch returns the subtree under name, adding it if need be. Kong crashes when it finds
// a message there.
func (t *Tree) Branch(name string) *Tree {
	if t.Named[name] == nil {
		t.Set(name, &Tree{})
	}
	return t.Named[name].mustBranch()
}

// ItemBranch is Branch for an index.
func (t *Tree) ItemBranch(i int) *Tree {
	if t.Items[i] == nil {
		t.SetItem(i, &Tree{})
	}
	return t.Items[i].mustBranch()
}

func (t *Tree) mustBranch() *Tree {
	if t.IsMessage() {
		value.Crash()
	}
	return t
}

// Append adds a message to a list of messages.
func (t *Tree) Append(message string) { t.SetItem(len(t.Items)+1, New(message)) }

// Names returns the keys of Named in ascending order.
func (t *Tree) Names() []string { return slices.Sorted(maps.Keys(t.Named)) }

// Indexes returns the keys of Items in ascending order.
func (t *Tree) Indexes() []int { return slices.Sorted(maps.Keys(t.Items)) }

// MustSort crashes if t has both names and indexes, which Kong cannot sort together.
func (t *Tree) MustSort() {
	if len(t.Named) > 0 && len(t.Items) > 0 {
		value.Crash()
	}
}

// Value returns t as the "fields" of an answer, where good items before a bad one are null.
func (t *Tree) Value() value.Value {
	if t.IsMessage() {
		return value.String(t.Message)
	}
	out := &value.Table{}
	if indexes := t.Indexes(); len(indexes) > 0 {
		last := indexes[len(indexes)-1]
		// Kong's encoder refuses a long list that is more than half gaps.
		if last > 1<<15 && last > 2*len(indexes) && len(t.Named) == 0 {
			value.Crash()
		}
		out.List = make([]value.Value, last)
		for _, i := range indexes {
			out.List[i-1] = t.Items[i].Value()
		}
	}
	for _, name := range t.Names() {
		out.Set(name, t.Named[name].Value())
	}
	return out
}
