package declarative

import (
	"cmp"
	"fmt"

	"github.com/reconform/reconform/kong-mock/internal/catalog"
	"github.com/reconform/reconform/kong-mock/internal/problem"
	"github.com/reconform/reconform/kong-mock/internal/release"
	"github.com/reconform/reconform/kong-mock/internal/schema"
	"github.com/reconform/reconform/kong-mock/internal/value"
)

// linker finds the duplicates and the dangling references of a valid, filled document.
type linker struct {
	*catalog.Catalog
	index
	// order holds the ids of each kind of entity as they first came.
	order      map[*catalog.Entity][]string
	references []reference
	problems   problem.Tree
}

type reference struct {
	from  *catalog.Entity
	field *schema.Field
	to    value.Value
	// at is the key under which Kong reports the referring entity.
	at value.Value
}

func duplicate(e *catalog.Entity, field string, v value.Value) *problem.Tree {
	return problem.New(fmt.Sprintf("uniqueness violation: '%s' entity with %s set to '%s' already declared", e.Name, field, value.Concat(v)))
}

func (l *linker) link(document *value.Table) *problem.Tree {
	l.order = map[*catalog.Entity][]string{}
	l.collect(document, nil, 0)
	for _, r := range l.references {
		key, shown := r.to, value.Text(r.to)
		if object, ok := r.to.(*value.Table); ok {
			key = cmp.Or(object.Get("id"), r.to)
		}
		if l.find(l.Entity(r.field.Reference), key) != nil {
			continue
		}
		if key != r.to {
			shown = string(value.AppendJSON(nil, r.to))
		}
		// An entity without a name is reported under null, which crashes Kong.
		l.problems.Branch(r.from.Name).Branch(value.Concat(r.at)).Append(
			fmt.Sprintf("invalid reference '%s: %s' (no such entry in '%s')", r.field.Name, shown, r.field.Reference))
	}
	return l.problems.OrNil()
}

// collect indexes the entities in t, children first. position is that of the parent in its list.
func (l *linker) collect(t *value.Table, p *parent, position int) {
	for _, s := range sectionsOf(l.Catalog, t, p, true) {
		for i, v := range s.list.List {
			if v == nil {
				break
			}
			item := value.MustTable(v)
			l.collect(item, &parent{s.Entity, item}, i+1)
			at := l.register(s.Entity, item, i+1, p, position)
			for _, f := range s.References {
				if to := item.Get(f.Name); value.IsSet(to) {
					l.references = append(l.references, reference{s.Entity, f, to, at})
				}
			}
			if p != nil {
				item.Set(p.Children[s.Name], p.reference())
			}
		}
	}
}

// register indexes one entity, and returns the key under which its references are reported.
//
// Kong files a duplicate under the top-level section, whatever list it came from. At best
// it goes one level up, where the parent may itself have been nested.
func (l *linker) register(e *catalog.Entity, item *value.Table, position int, p *parent, parentPosition int) value.Value {
	checked := l.Has(release.UniquenessChecks)
	id := e.Identify(item)
	var key value.Value
	if e.EndpointKey != "" && (e.Record.Field(e.EndpointKey).Unique || !checked) {
		key = item.Get(e.EndpointKey)
	}
	keyTaken := checked && value.IsSet(key) && l.byKey[e.Rank][key] != nil
	idTaken := l.byID[e.Rank][id] != nil
	if value.IsSet(key) && !keyTaken {
		l.byKey[e.Rank][key] = item
	}
	switch {
	case keyTaken:
		l.problems.Branch(e.Name).SetItem(position, duplicate(e, e.EndpointKey, key))
	case idTaken && checked:
		owner := &l.problems
		if p != nil && l.Has(release.NestedDuplicates) {
			owner = owner.Branch(p.Name).ItemBranch(parentPosition)
		}
		owner.Branch(e.Name).SetItem(position, duplicate(e, "primary key", value.String(id)))
	}
	if !idTaken {
		l.order[e] = append(l.order[e], id)
	}
	l.byID[e.Rank][id] = item
	return cmp.Or(key, value.Value(value.String(id)))
}

// flatten moves the entities into config, and reports repeats in their other unique fields.
func (l *linker) flatten(config *Config) *problem.Tree {
	type uniqueValue struct {
		field *schema.Field
		value value.Value
	}
	for e, ids := range l.order {
		seen := map[uniqueValue]bool{}
		section := make([]value.Entry, len(ids))
		for i, id := range ids {
			flat := l.flatEntity(e, l.byID[e.Rank][id])
			section[i] = value.E(id, flat)
			for j, f := range e.Record.Fields {
				u := uniqueValue{f, flat.Entries[j].Value}
				if !f.Unique || f.Name == e.EndpointKey || !value.IsSet(u.value) || !l.Has(release.UniquenessChecks) {
					continue
				}
				if seen[u] {
					// Only the section's last repeat is kept.
					last := &problem.Tree{}
					last.Set(value.Concat(cmp.Or(flat.Get(e.EndpointKey), value.Value(value.String(id)))), duplicate(e, f.Name, u.value))
					l.problems.Set(e.Name, last)
				}
				seen[u] = true
			}
		}
		config.Sections[e.Name] = section
	}
	return l.problems.OrNil()
}

// flatEntity returns the entity's own fields, with names resolved to references.
func (l *linker) flatEntity(e *catalog.Entity, item *value.Table) *value.Table {
	// A filled entity starts with its own fields, in order. Its sections follow.
	own := len(e.Record.Fields)
	flat := value.Object(item.Entries[:own:own]...)
	for _, f := range e.References {
		if name, ok := flat.Get(f.Name).(value.String); ok {
			flat.Set(f.Name, referenceTo(l.find(l.Entity(f.Reference), name)))
		}
	}
	if ttl := item.Get("ttl"); e.TTL && value.IsSet(ttl) && l.Has(release.TTLInAnswer) {
		flat.Set("ttl", ttl)
	}
	return flat
}
