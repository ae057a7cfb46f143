// Package declarative turns the document of a POST /config into entities, or into the
// errors that Kong gives for it.
package declarative

import (
	"slices"

	"github.com/reconform/reconform/kong-mock/internal/catalog"
	"github.com/reconform/reconform/kong-mock/internal/problem"
	"github.com/reconform/reconform/kong-mock/internal/release"
	"github.com/reconform/reconform/kong-mock/internal/rules"
	"github.com/reconform/reconform/kong-mock/internal/schema"
	"github.com/reconform/reconform/kong-mock/internal/value"
)

// Config is an accepted document with its nesting undone.
type Config struct {
	// Sections maps an entity's name to the entities, each under its id.
	Sections map[string][]value.Entry
	// Transform says that secrets came in clear, and are to be hashed.
	Transform bool
}

// Load validates the document, in which it leaves the ids that it derives.
func Load(c *catalog.Catalog, document *value.Table) (*Config, *problem.Tree) {
	version := document.Text("_format_version")
	oldPaths := version == "1.1" || version == "2.1"
	if oldPaths && c.Has(release.PathsMigratedFirst) {
		migratePaths(document)
	}
	strict, lenient := c.Documents()
	if problems := strict.Validate(document); problems != nil {
		// Kong tries again on a copy in which every reference is resolved to an id.
		if remaining := lenient.Validate(resolvedCopy(c, document)); remaining != nil {
			keepNullProblems(remaining, problems)
			if len(remaining.Items) > 0 {
				value.Crash() // Kong cannot print the errors of a document that is a list.
			}
			return nil, remaining
		}
	}
	if oldPaths && !c.Has(release.PathsMigratedFirst) {
		migratePaths(document)
	}
	deriveIDs(c, document, nil)
	filled, _ := strict.Fill(document, schema.Insert) // The root has no shorthands to fail.
	l := linker{Catalog: c, index: newIndex(c)}
	if problems := l.link(filled); problems != nil {
		return nil, problems
	}
	config := &Config{Sections: map[string][]value.Entry{}, Transform: value.Truthy(filled.Get("_transform"))}
	return config, l.flatten(config)
}

// keepNullProblems copies the first pass's "value must be null" errors over the second's.
// They include those of references that were fine, which is how innocent entities get blamed.
func keepNullProblems(into, from *problem.Tree) bool {
	kept := false
	keep := func(existing, p *problem.Tree) *problem.Tree {
		if p.Message == schema.MustBeNull {
			kept = true
			return p
		}
		if p.IsMessage() {
			return nil
		}
		if existing == nil || existing.IsMessage() {
			existing = &problem.Tree{}
		}
		if !keepNullProblems(existing, p) {
			return nil
		}
		kept = true
		return existing
	}
	for name, p := range from.Named {
		into.Set(name, keep(into.Named[name], p))
	}
	for i, p := range from.Items {
		into.SetItem(i, keep(into.Items[i], p))
	}
	return kept
}

// migratePaths brings the routes of the formats 1.1 and 2.1 up to 3.0.
func migratePaths(document *value.Table) {
	for _, owner := range append([]value.Value{document}, document.Table("services").Items()...) {
		routes, _ := value.Index(owner, "routes").(*value.Table)
		for _, route := range routes.Items() {
			paths, _ := value.Index(route, "paths").(*value.Table)
			for i, path := range paths.Items() {
				if _, isNumber := path.(value.Number); !isNumber {
					paths.List[i] = value.String(rules.MigratePath(value.Concat(path)))
				}
			}
		}
	}
}

// section is a list of entities in the document, or in another entity.
type section struct {
	*catalog.Entity
	list *value.Table
}

// parent is the entity that a section is nested in.
type parent struct {
	*catalog.Entity
	item *value.Table
}

// reference returns a new reference to the parent.
func (p *parent) reference() *value.Table { return referenceTo(p.item) }

func referenceTo(entity *value.Table) *value.Table {
	return value.Object(value.E("id", entity.Get("id")))
}

// sectionsOf returns the sections in a document, or in the parent's item, by rank. A parent's
// own field may have the name of an entity, and is no section. The snis of a certificate are
// both, and count only if withTransient is set.
func sectionsOf(c *catalog.Catalog, t *value.Table, p *parent, withTransient bool) []section {
	var found []section
	for name, v := range t.All() {
		list, ok := v.(*value.Table)
		if !ok || c.Entity(name) == nil {
			continue
		}
		if p != nil {
			if own := p.Record.Field(name); own != nil && (!own.Transient || !withTransient) {
				continue
			}
			if len(p.Children) == 0 {
				value.Crash()
			}
		}
		found = append(found, section{c.Entity(name), list})
	}
	slices.SortFunc(found, func(a, b section) int { return a.Rank - b.Rank })
	return found
}

// index finds entities by their id or their endpoint key, in slices by rank.
type index struct {
	byID  []map[string]*value.Table
	byKey []map[value.Value]*value.Table
}

func newIndex(c *catalog.Catalog) index {
	x := index{make([]map[string]*value.Table, len(c.Entities)), make([]map[value.Value]*value.Table, len(c.Entities))}
	for i := range c.Entities {
		x.byID[i], x.byKey[i] = map[string]*value.Table{}, map[value.Value]*value.Table{}
	}
	return x
}

func (x index) find(e *catalog.Entity, key value.Value) *value.Table {
	if found := x.byKey[e.Rank][key]; found != nil {
		return found
	}
	return x.byID[e.Rank][value.Text(key)]
}
