package admin

import (
	"net/http"

	"github.com/reconform/reconform/kong-mock/internal/problem"
	"github.com/reconform/reconform/kong-mock/internal/schema"
	"github.com/reconform/reconform/kong-mock/internal/value"
)

func (c *call) schemaRoute(path []string) methods {
	name := path[len(path)-1]
	describe := func(folder, noun string, pick func(*value.Table) *value.Table) methods {
		return methods{"GET": func() answer {
			spec := c.catalog().Describe(folder + name)
			if spec == nil {
				return say(http.StatusNotFound, "No "+noun+" named '"+name+"'")
			}
			return respond(http.StatusOK, pick(spec))
		}}
	}
	whole := func(spec *value.Table) *value.Table { return spec }
	switch {
	case matches(path, "schemas/*/validate"):
		return methods{"POST": func() answer { return c.validate(path[1]) }}
	case matches(path, "schemas/*"):
		return describe("entities/", "entity", whole)
	case matches(path, "schemas/plugins/*"):
		return describe("plugins/", "plugin", whole)
	case matches(path, "schemas/vaults/*"):
		return describe("vaults/", "vault", whole)
	case matches(path, "schemas/filters/*"):
		return methods{"GET": func() answer { return say(http.StatusNotFound, "Filter '"+name+"' not found") }}
	case matches(path, "plugins/schema/*"):
		return describe("plugins/", "plugin", configSchema)
	}
	return nil
}

// configSchema returns the schema of a plugin's config alone.
func configSchema(plugin *value.Table) *value.Table {
	out := value.Object(value.E("entity_checks", value.List()))
	for _, field := range plugin.Table("fields").List {
		for key, v := range field.(*value.Table).Table("config").All() {
			if key == "fields" || key == "entity_checks" {
				out.Set(key, v)
			}
		}
	}
	return out
}

func (c *call) validate(entity string) answer {
	record := c.catalog().Schema(entity)
	if record == nil {
		return say(http.StatusNotFound, "No entity named '"+entity+"'")
	}
	filled, problems := record.Fill(c.params, schema.Check)
	if problems != nil {
		value.Crash() // Kong goes on to validate the missing result.
	}
	if problems = record.ValidateFilled(filled); problems != nil {
		return violation(problems)
	}
	return say(http.StatusOK, "schema validation successful")
}

// failure is the body of an error from Kong's data layer.
func failure(code int, name, message string, fields *problem.Tree) *value.Table {
	body := value.Object(value.E("code", value.Number(code)), value.E("name", value.String(name)), value.E("message", value.String(message)))
	if fields != nil {
		body.Set("fields", fields.Value())
	}
	return body
}

func violation(problems *problem.Tree) answer {
	return respond(http.StatusBadRequest, failure(2, "schema violation", problems.Violations(), problems))
}

// about returns the problems of one field.
func about(field, message string) *problem.Tree {
	return &problem.Tree{Named: map[string]*problem.Tree{field: problem.New(message)}}
}
