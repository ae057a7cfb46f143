package admin

import (
	"net/http"
	"slices"

	"github.com/reconform/reconform/kong-mock/internal/catalog"
	"github.com/reconform/reconform/kong-mock/internal/rules"
	"github.com/reconform/reconform/kong-mock/internal/uuids"
	"github.com/reconform/reconform/kong-mock/internal/value"
)

// selection is the entity that a path names, whether or not it exists.
type selection struct {
	*catalog.Entity
	// field is "id" or the endpoint key, and key its value in the path.
	field, key string
	found      *value.Table
	// refusal, if set, answers every method.
	refusal *answer
	// owner is the reference that the path gives to an entity below a parent.
	owner value.Entry
}

func (s selection) refuse(a answer) selection {
	s.found, s.refusal = nil, &a
	return s
}

// existing refuses a selection that found nothing.
func (s selection) existing() selection {
	if s.refusal == nil && s.found == nil {
		return s.refuse(notFound())
	}
	return s
}

// then returns a handler that runs unless the selection is refused.
func (s selection) then(handler func(selection) answer) func() answer {
	return func() answer {
		if s.refusal != nil {
			return *s.refusal
		}
		return handler(s)
	}
}

func (s selection) reference() *value.Table { return value.Object(value.E("id", s.found.Get("id"))) }

func (c *call) selectEntity(e *catalog.Entity, key string) selection {
	s := selection{Entity: e, field: "id", key: key}
	switch {
	case uuids.Valid(key):
	case e.Name == "certificates":
		sni := c.selectEntity(c.catalog().Entity("snis"), key)
		if sni.refusal != nil {
			return sni
		} else if sni.found == nil && c.method != http.MethodPut {
			return s.refuse(say(http.StatusNotFound, "SNI not found"))
		}
		s.key = sni.found.Table("certificate").Text("id")
	case e.EndpointKey == "":
		fields := about("id", "expected a valid UUID")
		return s.refuse(respond(http.StatusBadRequest, failure(1, "invalid primary key", "invalid primary key: '"+fields.Compact()+"'", fields)))
	default:
		s.field = e.EndpointKey
		if p := e.Record.Field(s.field).Validate(value.String(key)); p != nil {
			return s.refuse(respond(http.StatusBadRequest, failure(10, "invalid unique "+s.field, p.Message, nil)))
		}
	}
	s.found = c.config.Find(e, s.field, s.key)
	return s
}

func (c *call) entityRoute(path []string) methods {
	entities := c.catalog().Entities
	i := slices.IndexFunc(entities, func(e *catalog.Entity) bool { return e.Collection == path[0] })
	if i < 0 || slices.Contains(path, "") || path[0] == "targets" || matches(path, "snis/*/certificate") {
		return nil
	}
	e := entities[i]
	if len(path) == 1 {
		return methods{"GET": func() answer { return c.list(e) }, "POST": selection{Entity: e}.then(c.create)}
	}
	s := c.selectEntity(e, path[1])
	if len(path) == 2 {
		return c.entityMethods(s, s)
	}
	if f := e.Record.Field(path[2]); f != nil && f.Reference != "" && len(path) == 3 {
		return c.referencedMethods(s.existing(), f.Name, c.catalog().Entity(f.Reference))
	}
	if e.Name == "upstreams" && (path[2] == "targets" || path[2] == "health") {
		return c.targetsRoute(s, path)
	}
	for name, field := range e.Children {
		if child := c.catalog().Entity(name); child.Nested == path[2] && len(path) <= 4 {
			return c.childMethods(s.existing(), child, field, path)
		}
	}
	return nil
}

// entityMethods serves one entity. PUT has a selection of its own, as it need not exist.
func (c *call) entityMethods(s, put selection) methods {
	return methods{"GET": s.then(c.show), "PUT": put.then(c.replace), "PATCH": s.then(c.update), "DELETE": s.then(c.remove)}
}

// referencedMethods serves the likes of /routes/NAME/service.
func (c *call) referencedMethods(from selection, field string, e *catalog.Entity) methods {
	put := selection{Entity: e, field: "id", key: from.found.Table(field).Text("id"), refusal: from.refusal}
	put.found = c.config.Find(e, "id", put.key)
	m := c.entityMethods(put.existing(), put)
	m["DELETE"] = put.existing().then(func(selection) answer { return say(http.StatusMethodNotAllowed, "Method not allowed") })
	return m
}

// childMethods serves the likes of /services/NAME/routes and /services/NAME/routes/NAME.
func (c *call) childMethods(parent selection, e *catalog.Entity, field string, path []string) methods {
	child := selection{Entity: e, refusal: parent.refusal}
	if len(path) == 4 && parent.refusal == nil {
		child = c.selectEntity(e, path[3])
	}
	child.owner = value.E(field, parent.reference())
	if len(path) == 3 {
		return methods{"GET": child.then(func(s selection) answer { return c.listChildren(s, path) }), "POST": child.then(c.create)}
	}
	put := child
	if child.found.Table(field).Get("id") != parent.found.Get("id") {
		child.found = nil
	}
	return c.entityMethods(child.existing(), put)
}

func (c *call) show(s selection) answer {
	switch {
	case s.found != nil:
		return respond(http.StatusOK, c.present(s.Entity, s.found))
	case s.Name == "certificates":
		return missingEntity(s)
	}
	return notFound()
}

// present adds what Kong computes on reading an entity.
func (c *call) present(e *catalog.Entity, entity *value.Table) *value.Table {
	switch e.Name {
	case "certificates":
		var names []string
		for _, row := range c.config.Where(c.catalog().Entity("snis"), "certificate", entity.Text("id")) {
			names = append(names, row.Value.(*value.Table).Text("name"))
		}
		slices.Sort(names)
		entity.Set("snis", value.Strings(names...))
	case "targets":
		entity.Set("target", value.String(rules.CanonicalTarget(entity.Text("target"))))
	}
	return entity
}

func missingEntity(s selection) answer {
	fields, how := about(s.field, s.key), ""
	if s.field == "id" {
		how = "primary key "
	}
	return respond(http.StatusNotFound, failure(6, "not found", "could not find the entity with "+how+"'"+fields.Compact()+"'", fields))
}
