package declarative

import (
	"github.com/reconform/reconform/kong-mock/internal/catalog"
	"github.com/reconform/reconform/kong-mock/internal/release"
	"github.com/reconform/reconform/kong-mock/internal/uuids"
	"github.com/reconform/reconform/kong-mock/internal/value"
)

// deriveIDs gives an id to each entity that has none, but has a name to derive one from.
func deriveIDs(c *catalog.Catalog, t *value.Table, p *parent) {
	for _, s := range sectionsOf(c, t, p, false) {
		for _, v := range s.list.List {
			item := value.MustTable(v)
			if name := idSource(c, s.Entity, item, p); value.Truthy(name) {
				item.Set("id", derive(s.Entity, name))
			}
			deriveIDs(c, item, &parent{s.Entity, item})
		}
	}
}

// derive returns nil for a name that is not a string, such as null.
func derive(e *catalog.Entity, name value.Value) value.Value {
	if text, ok := name.(value.String); ok {
		return value.String(e.IDs.Derive(string(text)))
	}
	return nil
}

// idSource returns what the item's id is derived from, or nil.
func idSource(c *catalog.Catalog, e *catalog.Entity, item *value.Table, p *parent) value.Value {
	if e.PrimaryKey != nil || item.Get("id") != nil {
		return nil
	}
	var name value.Value
	if e.EndpointKey != "" {
		name = item.Get(e.EndpointKey)
	}
	switch {
	case e.CacheKey != nil && (name == nil || c.Has(release.IDsFromCacheKeys)):
		return cacheKey(c, e, item, p)
	case name != nil && e.Name == "targets":
		upstream := item.Get("upstream")
		if p != nil {
			upstream = p.item.Get("id")
		}
		return value.String(value.Concat(name) + ":" + value.Concat(upstream))
	}
	return name
}

func cacheKey(c *catalog.Catalog, e *catalog.Entity, item *value.Table, p *parent) value.Value {
	key := e.Name
	if c.Has(release.IDsFromCacheKeys) {
		key += ":*"
	}
	for _, name := range e.CacheKey {
		f, v := e.Record.Field(name), item.Get(name)
		text, isText := v.(value.String)
		switch {
		case f.Auto:
			return nil
		case isText:
			key += ":" + string(text)
		case v != nil: // A null, or a reference by object, adds nothing, not even its colon.
		case p != nil && p.Children[e.Name] == name:
			if !value.Truthy(p.item.Get("id")) {
				return nil
			}
			key += ":" + value.Concat(p.item.Get("id"))
		case f.Required:
			return nil
		default:
			key += ":"
		}
	}
	return value.String(key)
}

// resolvedCopy returns the document as the lenient schema wants it: each entity has an id,
// each nested one refers to its parent, and each name that is found becomes a reference.
func resolvedCopy(c *catalog.Catalog, document *value.Table) *value.Table {
	x, out := newIndex(c), document.Clone()
	x.copySections(c, out, nil)
	for _, e := range c.Entities {
		// Of several entities with one id, Kong resolves only the last.
		for _, item := range x.byID[e.Rank] {
			for _, f := range e.References {
				if name, ok := item.Get(f.Name).(value.String); ok {
					if found := x.find(c.Entity(f.Reference), name); found != nil {
						item.Set(f.Name, referenceTo(found))
					}
				}
			}
		}
	}
	return out
}

func (x index) copySections(c *catalog.Catalog, t *value.Table, p *parent) {
	for _, s := range sectionsOf(c, t, p, false) {
		list := s.list.Clone()
		t.Set(s.Name, list)
		for i, v := range list.List {
			item := value.MustTable(v).Clone()
			list.List[i] = item
			if name := idSource(c, s.Entity, item, p); value.Truthy(name) {
				item.Set("id", derive(s.Entity, name))
			} else if s.PrimaryKey == nil && item.Get("id") == nil {
				item.Set("id", value.String(uuids.Random()))
			}
			x.copySections(c, item, &parent{s.Entity, item})
			x.byID[s.Rank][s.Identify(item)] = item
			if key := item.Get(s.EndpointKey); s.EndpointKey != "" && value.Truthy(key) && x.byKey[s.Rank][key] == nil {
				x.byKey[s.Rank][key] = item
			}
			if p == nil {
				continue
			}
			field, related := p.Children[s.Name]
			if !related {
				value.Crash()
			}
			if !value.Truthy(item.Get(field)) {
				item.Set(field, p.reference())
			}
		}
	}
}
