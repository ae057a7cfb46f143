package contrast

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/engine/noise"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/reports"
)

// Difference is one change that an input shows.
type Difference struct {
	// ID is the same for the same change in any input.
	ID ID
	// Step counts from the instance's creation.
	Step   int
	Impact reports.Impact
	// Object reads as "Deployment demo".
	Object string
	// Changes has one, unless a whole object is new.
	Changes []reports.Change
}

// ID identifies a Difference.
type ID struct{ object, field, what string }

// Between lists what sets every run of the head apart from every run of the base. What varies among the runs of one side is noise.
// A change is listed for the first step that shows it.
func Between(base, head []Run, h history.History) (all []Difference) {
	steps := len(slices.MinFunc(slices.Concat(base, head), func(a, b Run) int { return len(a) - len(b) }))
	c := comparison{History: h, inputs: h.Values()}
	earlier := sets.New[ID]()
	for c.step = range steps {
		found := c.compare(viewsAt(base, c.step), viewsAt(head, c.step))
		all = append(all, slices.DeleteFunc(found, func(d Difference) bool { return earlier.Has(d.ID) })...)
		for _, d := range all {
			earlier.Insert(d.ID)
		}
	}
	return all
}

// Effect lists what the creation of an input makes differently from that of a sample, beside the instance itself.
func Effect(sample, input []Run, h history.History) (changes []reports.Change) {
	c := comparison{History: h, inputs: h.Values(), skipsInstance: true}
	for _, d := range c.compare(viewsAt(sample, 0), viewsAt(input, 0)) {
		for _, change := range d.Changes {
			change.Field = strings.TrimSuffix(d.Object+", "+change.Field, ", ")
			changes = append(changes, change)
		}
	}
	return changes
}

func viewsAt(runs []Run, step int) (views []view) {
	for _, r := range runs {
		views = append(views, r[step])
	}
	return views
}

// comparison is of one step of a history.
type comparison struct {
	history.History
	inputs        sets.Set[string]
	step          int
	skipsInstance bool
}

func count[T any](items []T, is func(T) bool) int {
	return len(items) - len(slices.DeleteFunc(slices.Clone(items), is))
}

func (c comparison) compare(base, head []view) (all []Difference) {
	isRefused := func(v view) bool { return v.refusal != "" }
	switch before, now := count(base, isRefused), count(head, isRefused); {
	case before == 0 && now == len(head):
		return []Difference{c.refusal(reports.Refuses, reports.Change{New: head[0].refusal})}
	case before == len(base) && now == 0:
		return []Difference{c.refusal(reports.Accepts, reports.Change{Old: base[0].refusal})}
	case before+now > 0:
		return nil
	}
	// What a panic has kept from being made follows from that.
	all = c.compareObject(operator, base, head)
	if slices.ContainsFunc(all, func(d Difference) bool { return d.Impact == reports.Behaviour }) ||
		slices.ContainsFunc(slices.Concat(base, head), func(v view) bool { return v.isUnread }) {
		return slices.DeleteFunc(all, func(d Difference) bool { return d.Impact != reports.Behaviour })
	}
	keys := sets.KeySet(base[0].objects).Union(sets.KeySet(head[0].objects)).Delete(operator).UnsortedList()
	slices.SortFunc(keys, func(a, b snapshot.Key) int { return strings.Compare(a.String(), b.String()) })
	for _, key := range keys {
		all = append(all, c.compareObject(key, base, head)...)
	}
	return all
}

// quotedValue matches the value that a refusal quotes.
var quotedValue = regexp.MustCompile(`value: ("(?:[^"\\]|\\.)*"|\S+)`)

func (c comparison) refusal(impact reports.Impact, change reports.Change) Difference {
	instance := c.Objects[history.Instance]
	reason := c.generalized(quotedValue.ReplaceAllString(change.Old+change.New, ""))
	id := ID{object: instance.GetKind(), field: string(impact), what: reason}
	change.Field = "refusal"
	return Difference{id, c.step, impact, instance.GetKind() + " " + instance.GetName(), []reports.Change{change}}
}

// generalized also takes out the instance's name.
func (c comparison) generalized(text string) string {
	return strings.ReplaceAll(generalized(text), generalized(c.Objects[history.Instance].GetName()), "")
}

func (c comparison) compareObject(key snapshot.Key, base, head []view) (all []Difference) {
	has := func(v view) bool { return v.objects[key].fields != nil }
	before, now := count(base, has), count(head, has)
	o := head[0].objects[key]
	if now == 0 {
		o = base[0].objects[key]
	}
	id := ID{object: key.Kind + " " + c.generalized(key.Name)}
	switch {
	case c.skipsInstance && o.isInstance, c.label(snapshot.Difference{Key: key, Type: snapshot.Missing}, o) == noise.Ignored:
		return nil
	case before == len(base) && now == 0:
		id.what = "gone"
		return []Difference{{id, c.step, reports.Deletes, o.title, []reports.Change{{Old: "the whole object"}}}}
	case before == 0 && now == len(head):
		id.what = "new"
		changes := []reports.Change{{New: "the whole object"}}
		for _, d := range c.compareFields(key, o.title, base, head) {
			changes = append(changes, d.Changes...)
		}
		return []Difference{{id, c.step, reports.Objects, o.title, changes}}
	case before < len(base) || now < len(head):
		return nil
	}
	for _, d := range c.compareFields(key, o.title, base, head) {
		d.ID.object = id.object
		all = append(all, d)
	}
	return all
}

func (c comparison) compareFields(key snapshot.Key, title string, base, head []view) (all []Difference) {
	valuesAt := func(side []view, path fieldpath.Path) (values []value) {
		for _, v := range side {
			values = append(values, v.objects[key].fields[path])
		}
		return values
	}
	paths := sets.List(sets.KeySet(base[0].objects[key].fields).Union(sets.KeySet(head[0].objects[key].fields)))
	for _, path := range paths {
		old, now := base[0].objects[key].fields[path], head[0].objects[key].fields[path]
		if slices.Equal(old.lines, now.lines) && old.endsInNewline == now.endsInNewline || path == "kind" {
			continue
		}
		for _, e := range compareValues(valuesAt(base, path), valuesAt(head, path)) {
			d := snapshot.Difference{Key: key, Type: snapshot.Field, Path: path, Want: quoted(e.old), Got: quoted(e.new)}
			weight := c.label(d, base[0].objects[key])
			if weight == noise.Ignored || follows(path, e, paths) {
				continue
			}
			id := ID{field: c.generalized(path.String()), what: fmt.Sprint(e.old != "", e.new != "", c.generalized(e.key))}
			change := reports.Change{Field: strings.TrimSuffix(path.String(), orderSuffix), Old: e.old, New: e.new}
			if key == operator {
				change.Field = ""
			}
			all = append(all, Difference{id, c.step, c.impactOf(d, weight), title, []reports.Change{change}})
		}
	}
	return all
}

func quoted(text string) string {
	if text == "" {
		return snapshot.Absent
	}
	return strconv.Quote(text)
}

// follows is true of an edit that only tells of others: an item's coming in the order of its list, or an empty object that is filled.
func follows(path fieldpath.Path, e edit, all []fieldpath.Path) bool {
	if strings.HasSuffix(path.String(), orderSuffix) {
		return e.key != orderSuffix
	}
	isInside := func(other fieldpath.Path) bool {
		return strings.HasPrefix(other.String(), path.String()+".") || strings.HasPrefix(other.String(), path.String()+"[")
	}
	return e.old+e.new == emptyObject && slices.ContainsFunc(all, isInside)
}

// label is given the base's object, since an upgrade meets that, and is rejected if that is immutable.
func (c comparison) label(d snapshot.Difference, o object) noise.Weight {
	state := &snapshot.State{Items: map[snapshot.Key]snapshot.Fields{d.Key: {"immutable": o.fields["immutable"].lines}}}
	return noise.Context{Comparison: noise.Release, State: state, Inputs: c.inputs}.Label(d).Weight
}

// impactOf speaks of an upgrade only for a creation, as that shows what the new version wants of an instance that exists.
func (c comparison) impactOf(d snapshot.Difference, weight noise.Weight) reports.Impact {
	isWorkload := strings.HasSuffix(d.Key.Kind, ".apps") && d.Path.Under("spec.template") || d.Key.Kind == "pods" && d.Path.Under("spec")
	switch {
	case d.Key == operator && d.Path == permissions:
		return reports.Permissions
	case d.Key == operator:
		return reports.Behaviour
	case d.Path.Under("status"):
		return reports.Status
	case c.step > 0:
		return reports.Objects
	case isWorkload:
		return reports.Restarts
	case weight == noise.Advice:
		return reports.Rejected
	}
	return reports.Objects
}
