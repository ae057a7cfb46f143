// Package catalog describes the entities, plugins and vaults of one Kong release.
//
// The files in schemas/ are the answers of Kong Gateway 3.9.3 (Apache License 2.0,
// Kong Inc.) to its /schemas routes, GET / and GET /endpoints, without descriptions.
// The plugins-3.N.json files hold those of older releases in the same form.
package catalog

import (
	"cmp"
	"embed"
	"slices"
	"strings"
	"sync"

	"github.com/reconform/reconform/kong-mock/internal/release"
	"github.com/reconform/reconform/kong-mock/internal/schema"
	"github.com/reconform/reconform/kong-mock/internal/uuids"
	"github.com/reconform/reconform/kong-mock/internal/value"
)

//go:embed schemas
var files embed.FS

// Catalog is safe for concurrent use. It parses a plugin's schema when first needed.
type Catalog struct {
	release.Release
	// Entities are in the order of their Rank.
	Entities []*Entity

	byName    map[string]*Entity
	variants  sync.Map // File name to *schema.Record.
	documents func() (strict, lenient *schema.Record)
}

var catalogs sync.Map // release.Release to func() *Catalog.

// For returns the catalog of a release, which is built once per process.
func For(r release.Release) *Catalog {
	get, _ := catalogs.LoadOrStore(r, sync.OnceValue(func() *Catalog { return build(r) }))
	return get.(func() *Catalog)()
}

func build(r release.Release) *Catalog {
	c := &Catalog{Release: r, byName: map[string]*Entity{}}
	for _, e := range entities() {
		spec := c.Describe("entities/" + e.Name)
		if spec == nil {
			continue
		}
		spec.Set("shorthand_fields", shorthands(e.Name))
		e.Record = schema.Parse(spec, e.Name, code{c})
		e.Record.TTL, e.Record.Together, e.Record.Variants = e.TTL, together(e.Name), c.variantsOf(e.Name)
		e.Rank, e.Children, e.IDs = len(c.Entities), map[string]string{}, uuids.NamespaceOf(e.Name)
		e.Nested = cmp.Or(e.Nested, e.Collection)
		if e.Record.Field(e.EndpointKey) == nil {
			e.EndpointKey = ""
		}
		for _, f := range e.Record.Fields {
			if f.Type == schema.Foreign {
				e.References = append(e.References, f)
				c.byName[f.Reference].Children[e.Name] = f.Name
			}
		}
		c.Entities, c.byName[e.Name] = append(c.Entities, e), e
	}
	c.documents = sync.OnceValues(func() (strict, lenient *schema.Record) { return c.document(true), c.document(false) })
	return c
}

// Entity returns the entity of that name, or nil.
func (c *Catalog) Entity(name string) *Entity { return c.byName[name] }

// Describe returns a new copy of a file in schemas/, such as "plugins/cors", as this
// release has it, or nil if it has none.
func (c *Catalog) Describe(name string) *value.Table {
	if name == "entities/routes" && c.Flavor == release.Expressions {
		name = "routes-expressions-flavor"
	}
	spec := readFile(name)
	if spec == nil {
		return nil
	}
	return c.backdate(name, spec)
}

func readFile(name string) *value.Table {
	text, err := files.ReadFile("schemas/" + name + ".json")
	if err != nil {
		return nil
	}
	decoded, err := value.DecodeJSONKeepingArrays(string(text))
	if err != nil {
		panic(name + ": " + err.Error())
	}
	return decoded.(*value.Table)
}

// Schema returns the schema of an entity, "tags" included, or nil.
func (c *Catalog) Schema(name string) *schema.Record {
	if e := c.Entity(name); e != nil {
		return e.Record
	}
	return c.variant("entities/", name)
}

// Plugins returns the names of the bundled plugins.
func (c *Catalog) Plugins() []string {
	entries, _ := files.ReadDir("schemas/plugins") // It is embedded.
	var names []string
	for _, entry := range entries {
		if name := strings.TrimSuffix(entry.Name(), ".json"); c.exists("plugins/" + name) {
			names = append(names, name)
		}
	}
	return names
}

func (c *Catalog) variantsOf(entity string) *schema.Variants {
	from := func(folder string) func(string) *schema.Record {
		return func(name string) *schema.Record { return c.variant(folder, name) }
	}
	switch entity {
	case "routes":
		return &schema.Variants{Key: "protocols", Unknown: "unknown type: %s", Find: c.protocolVariant}
	case "plugins":
		return &schema.Variants{Key: "name", Unknown: "plugin '%s' not enabled; add it to the 'plugins' configuration property", Find: from("plugins/")}
	case "vaults":
		return &schema.Variants{Key: "name", Unknown: "vault '%s' is not installed", Find: from("vaults/")}
	}
	return nil
}

func (c *Catalog) variant(folder, name string) *schema.Record {
	if known, ok := c.variants.Load(folder + name); ok {
		return known.(*schema.Record)
	}
	spec := c.Describe(folder + name)
	if spec == nil {
		return nil
	}
	known, _ := c.variants.LoadOrStore(folder+name, schema.Parse(spec, strings.Clone(name), code{c}))
	return known.(*schema.Record)
}

// Documents returns the two schemas of a declarative document. In the strict one, top-level
// entities refer to others by a string, and nested ones may not refer at all. In the lenient
// one, any entity refers by an object with an id. A document need only pass either.
func (c *Catalog) Documents() (strict, lenient *schema.Record) { return c.documents() }

func (c *Catalog) document(strict bool) *schema.Record {
	root := schema.Parse(c.Describe("document"), "document", code{c})
	annotations := []*schema.Field{root.Field("_comment"), root.Field("_ignore")}
	section := func(e *Entity, record *schema.Record, adapt func(schema.Field) *schema.Field) *schema.Field {
		for _, f := range e.References {
			if strict {
				record = record.With(adapt(*f))
			}
		}
		return &schema.Field{Name: e.Name, Type: schema.Array, Elements: &schema.Field{Type: schema.RecordType, Required: true, Record: record}}
	}
	nested := map[string][]*schema.Field{}
	var sections []*schema.Field
	for _, e := range slices.Backward(c.Entities) {
		record := e.Record.With(slices.Concat(annotations, nested[e.Name])...)
		sections = append(sections, section(e, record, func(f schema.Field) *schema.Field {
			byName := *root.Field("_comment")
			byName.Name, byName.Required, byName.Default = f.Name, f.Required, f.Default
			return &byName
		}))
		child := section(e, record, func(f schema.Field) *schema.Field {
			f.Eq, f.Default, f.Required = value.Null{}, value.Null{}, false
			return &f
		})
		for _, f := range e.References {
			nested[f.Reference] = append(nested[f.Reference], child)
		}
	}
	return root.With(sections...)
}
