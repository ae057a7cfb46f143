package admin

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/reconform/reconform/kong-mock/internal/problem"
	"github.com/reconform/reconform/kong-mock/internal/rules"
	"github.com/reconform/reconform/kong-mock/internal/schema"
	"github.com/reconform/reconform/kong-mock/internal/value"
)

// Without a database Kong refuses every write, but only once it has found nothing else wrong.

func unsupported(s selection, operation string) answer {
	by := ""
	if s.field != "" && s.field != "id" {
		by = " by '" + s.field + "'"
	}
	message := fmt.Sprintf("cannot %s '%s' entities%s when not using a database", operation, s.Name, by)
	return respond(http.StatusMethodNotAllowed, failure(12, "operation unsupported", message, nil))
}

func (c *call) create(s selection) answer  { return c.write(s, "create", schema.Check) }
func (c *call) replace(s selection) answer { return c.write(s, "create or update", schema.Check) }
func (c *call) update(s selection) answer  { return c.write(s, "update", schema.Update) }

func (c *call) remove(s selection) answer {
	if s.found == nil {
		return answer{status: http.StatusNoContent}
	}
	return unsupported(s, "remove")
}

func (c *call) write(s selection, operation string, purpose schema.Purpose) answer {
	given := c.entity(s.Record)
	if s.owner.Value != nil {
		given.Set(s.owner.Key, s.owner.Value)
	}
	if s.Name == "plugins" && purpose == schema.Update && given.Get("name") == nil {
		if s.found == nil {
			return notFound()
		}
		given.Set("name", s.found.Get("name"))
	}
	if problems := c.precheck(s, given); problems != nil {
		return violation(problems)
	}
	entity, problems := s.Record.Fill(given, purpose)
	if problems != nil {
		return violation(problems)
	}
	validate := s.Record.ValidateFilled
	if purpose == schema.Update {
		if s.found == nil {
			return missingEntity(s)
		}
		entity, validate = s.Record.Merge(entity, s.found), s.Record.ValidateUpdate
	} else if s.field != "" && s.field != "id" {
		entity.Set(s.field, value.String(s.key))
	}
	if refusal := c.resolveNames(s, entity); refusal != nil {
		return respond(http.StatusBadRequest, refusal)
	}
	if problems = validate(entity); problems != nil {
		return violation(problems)
	}
	return unsupported(s, operation)
}

// precheck holds the rules that Kong applies to a written entity before its schema.
func (c *call) precheck(s selection, given *value.Table) *problem.Tree {
	if s.Name == "targets" && given.Text("target") != "" && rules.Target(given.Text("target")) != "" {
		return about("target", "Invalid target; not a valid hostname or ip address")
	}
	protocols := given.Table("protocols")
	if s.Name != "plugins" || protocols == nil {
		return nil
	}
	routes := c.catalog().Entity("routes")
	shares := func(route *value.Table) bool {
		return slices.ContainsFunc(route.Table("protocols").List, func(p value.Value) bool { return slices.Contains(protocols.List, p) })
	}
	if reference := given.Table("route"); reference != nil {
		if route := c.config.Find(routes, "id", reference.Text("id")); route != nil && !shares(route) {
			return about("protocols", "must match the associated route's protocols")
		}
		return nil
	}
	rows := c.config.Where(routes, "service", given.Table("service").Text("id"))
	if len(rows) > 0 && !slices.ContainsFunc(rows, func(row value.Entry) bool { return shares(row.Value.(*value.Table)) }) {
		return about("protocols", "must match the protocols of at least one route pointing to this Plugin's service")
	}
	return nil
}

// resolveNames replaces references such as {"name": "web"} by ids, and reports those that match nothing.
func (c *call) resolveNames(s selection, entity *value.Table) *value.Table {
	var fields problem.Tree
	var messages []string
	for _, f := range s.References {
		reference, target := entity.Table(f.Name), c.catalog().Entity(f.Reference)
		for _, unique := range target.Record.Fields {
			key := reference.Text(unique.Name)
			if reference.Get("id") != nil || !unique.Unique || unique.Validate(value.String(key)) != nil {
				continue
			}
			if found := c.config.Find(target, unique.Name, key); found != nil {
				entity.Set(f.Name, value.Object(value.E("id", found.Get("id"))))
				break
			}
			message := fmt.Sprintf("the foreign key cannot be resolved with '%s' for an existing '%s' entity", about(unique.Name, key).Compact(), target.Name)
			fields.Branch(f.Name).Set(unique.Name, problem.New(message))
			messages = append(messages, f.Name+"."+unique.Name+": "+message)
		}
	}
	if messages == nil {
		return nil
	}
	slices.Sort(messages)
	summary := "foreign key unresolved"
	if len(messages) > 1 {
		summary = fmt.Sprintf("%d foreign keys unresolved", len(messages))
	}
	return failure(13, "foreign keys unresolved", summary+" ("+strings.Join(messages, "; ")+")", &fields)
}
