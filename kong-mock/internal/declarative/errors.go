package declarative

import (
	"slices"
	"strconv"
	"strings"

	"github.com/reconform/reconform/kong-mock/internal/catalog"
	"github.com/reconform/reconform/kong-mock/internal/problem"
	"github.com/reconform/reconform/kong-mock/internal/release"
	"github.com/reconform/reconform/kong-mock/internal/uuids"
	"github.com/reconform/reconform/kong-mock/internal/value"
)

// FlattenErrors returns the flattened_errors of a rejected document. It takes them out of
// problems, which is left holding the answer's "fields", and takes the document apart.
//
// Problems filed under a name rather than a position match no entity, and are lost.
func FlattenErrors(c *catalog.Catalog, document *value.Table, problems *problem.Tree) *value.Table {
	f := flattener{Catalog: c, out: &value.Table{}}
	for _, name := range slices.Backward(problems.Names()) {
		sectionProblems, list := problems.Named[name], document.Table(name)
		if sectionProblems.IsMessage() || list == nil {
			continue
		}
		if c.Has(release.FlatteningEmptiesFields) {
			delete(problems.Named, name)
			sectionProblems.MustSort()
		}
		for _, i := range slices.Backward(sectionProblems.Indexes()) {
			if i > len(list.List) {
				continue
			}
			if entity, ok := list.List[i-1].(*value.Table); ok {
				f.entity(c.Entity(name), entity, sectionProblems.Items[i], c.Has(release.FlattenedDuplicates))
			}
		}
	}
	return f.out
}

type flattener struct {
	*catalog.Catalog
	out *value.Table
}

// entity reports an entity's problems, after those of its relatives. A bare message counts
// as an entity error if promote is set, and is otherwise lost.
func (f flattener) entity(e *catalog.Entity, entity *value.Table, problems *problem.Tree, promote bool) {
	if problems.IsMessage() && promote {
		problems = &problem.Tree{Named: map[string]*problem.Tree{problem.EntityKey: problems}}
	}
	if problems.Empty() || problems.IsMessage() {
		return
	}
	f.relatives(e, entity, problems)
	errors := &value.Table{}
	describe(errors, "", problems)
	if errors.Empty() {
		return
	}
	report := value.Object(value.E("entity_type", value.String(strings.TrimSuffix(e.Name, "s"))), value.E("entity", entity), value.E("errors", errors))
	if entity.Text("name") != "" {
		report.Set("entity_name", entity.Get("name"))
	}
	if uuids.Valid(entity.Text("id")) {
		report.Set("entity_id", entity.Get("id"))
	}
	notText := func(v value.Value) bool { _, ok := v.(value.String); return !ok }
	if tags := entity.Table("tags"); tags != nil && tags.IsSequence() && !slices.ContainsFunc(tags.List, notText) {
		report.Set("entity_tags", tags)
	}
	f.out.List = append(f.out.List, report)
}

// relatives detaches an entity's children and the objects that it refers to, and reports each
// as an entity of its own. So an error in a reference is blamed on the entity referred to.
func (f flattener) relatives(e *catalog.Entity, entity *value.Table, problems *problem.Tree) {
	promote := f.Has(release.NestedDuplicates)
	take := func(name string, replacement value.Value) *problem.Tree {
		taken := problems.Named[name]
		delete(problems.Named, name)
		entity.Set(name, replacement)
		return taken
	}
	for _, field := range e.References {
		if target := entity.Table(field.Name); target != nil {
			f.entity(f.Entity(field.Reference), target, take(field.Name, validReference(target)), promote)
		} else if !f.Has(release.FlatteningEmptiesFields) {
			take(field.Name, nil)
		}
	}
	for _, kind := range f.Entities {
		field, related := e.Children[kind.Name]
		if !related || entity.Table(kind.Name) == nil {
			continue
		}
		children := entity.Table(kind.Name).List
		childProblems := take(kind.Name, nil)
		if childProblems == nil {
			continue
		}
		for i, v := range children {
			child := value.MustTable(v)
			if child.Get(field) == nil {
				child.Set(field, validReference(entity))
			}
			f.entity(kind, child, childProblems.Items[i+1], promote)
		}
	}
}

func validReference(entity *value.Table) value.Value {
	if !uuids.Valid(entity.Text("id")) {
		return nil
	}
	return referenceTo(entity)
}

// describe lists the messages below a field, in descending order of their keys.
func describe(errors *value.Table, field string, problems *problem.Tree) {
	if problems.IsMessage() {
		errors.List = append(errors.List, value.Object(value.E("type", value.String("field")),
			value.E("field", value.String(field)), value.E("message", value.String(problems.Message))))
		return
	}
	if field != "" {
		field += "."
	}
	problems.MustSort()
	for _, i := range slices.Backward(problems.Indexes()) {
		describe(errors, field+strconv.Itoa(i), problems.Items[i])
	}
	for _, name := range slices.Backward(problems.Names()) {
		if name == problem.EntityKey {
			describeEntity(errors, problems.Named[name])
		} else {
			describe(errors, field+name, problems.Named[name])
		}
	}
}

func describeEntity(errors *value.Table, problems *problem.Tree) {
	if problems.IsMessage() {
		errors.List = append(errors.List, value.Object(value.E("type", value.String("entity")), value.E("message", value.String(problems.Message))))
	}
	for _, i := range problems.Indexes() {
		describeEntity(errors, problems.Items[i])
	}
}
