package admin

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/reconform/reconform/kong-mock/internal/catalog"
	"github.com/reconform/reconform/kong-mock/internal/rules"
	"github.com/reconform/reconform/kong-mock/internal/store"
	"github.com/reconform/reconform/kong-mock/internal/value"
)

// listing is one page of a collection.
type listing struct {
	// node, if set, is the id of the node that the page speaks for.
	node value.Value
	data []value.Value
	// offset is where the next page starts, if there is one.
	offset string
}

// answer links to the next page of the path, with the further arguments in tail.
func (l listing) answer(path []string, tail string) answer {
	body := value.Object(value.E("data", value.List(l.data...)), value.E("next", value.Null{}), value.E("node_id", l.node))
	if l.offset != "" {
		next := ""
		for _, segment := range path {
			next += "/" + url.PathEscape(segment)
		}
		body.Set("offset", value.String(l.offset))
		body.Set("next", value.String(next+"?offset="+escape(l.offset)+tail))
	}
	return respond(http.StatusOK, body)
}

func escape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

// sized runs the handler with the page size that the query asks for.
func (c *call) sized(handler func(size int) answer) answer {
	if c.query.Get("size") == nil {
		return handler(100)
	}
	n, ok := value.ParseNumber(c.query.Text("size"))
	message := "size must be a number"
	if ok && n >= 1 && n <= 1000 && n == value.Number(int(n)) {
		return handler(int(n))
	} else if ok {
		message = "size must be an integer between 1 and 1000"
	}
	return respond(http.StatusBadRequest, failure(9, "invalid size", message, nil))
}

// repeated returns the query's argument for the link to the next page.
func (c *call) repeated(name string) string {
	if text := c.query.Text(name); text != "" {
		return "&" + name + "=" + escape(text)
	}
	return ""
}

// pageOf returns the rows from an offset on. An offset is Kong's storage key of the last
// row shown: the prefix and the id.
func (c *call) pageOf(e *catalog.Entity, rows []value.Entry, prefix, offset string, size int) (l listing, ok bool) {
	key, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(offset, "="))
	if err != nil {
		return l, false
	}
	if id, ours := strings.CutPrefix(string(key), prefix); ours {
		start, _ := store.From(rows, id)
		rows = rows[start:]
	} else if offset != "" {
		rows = nil
	}
	if len(rows) >= size { // A full page has a next, even if that is empty.
		rows = rows[:size]
		l.offset = base64.RawStdEncoding.EncodeToString([]byte(prefix + rows[size-1].Key + "\x00"))
	}
	for _, row := range rows {
		if entity := c.config.Read(e, row); entity != nil {
			l.data = append(l.data, c.present(e, entity))
		}
	}
	return l, true
}

func badOffset(offset, reason string) answer {
	return respond(http.StatusBadRequest, failure(7, "invalid offset", "'"+offset+"' is not a valid offset: "+reason, nil))
}

func (c *call) list(e *catalog.Entity) answer {
	if id := c.query.Get("custom_id"); id != nil && e.Name == "consumers" {
		if c.query.Text("custom_id") == "" {
			return say(http.StatusBadRequest, "custom_id must be an unempty string")
		}
		l, _ := c.pageOf(e, c.config.Where(e, "custom_id", value.Text(id)), "", "", 100)
		return l.answer(nil, "")
	}
	workspace, keep := c.config.Workspace, func(*value.Table) bool { return true }
	if filter := c.query.Get("tags"); filter != nil && e.Record.Field("tags") != nil {
		var complaint string
		if keep, complaint = tagFilter(filter); complaint != "" {
			body := failure(11, "invalid options", "invalid option (tags: "+complaint+")", nil)
			body.Set("options", about("tags", complaint).Value())
			return respond(http.StatusBadRequest, body)
		}
		workspace = "*"
	}
	return c.sized(func(size int) answer {
		l, ok := c.pageOf(e, c.config.Rows(e), e.Name+"|"+workspace+"|*|", c.query.Text("offset"), size)
		if !ok {
			return badOffset(c.query.Text("offset"), "bad base64 encoding")
		}
		// Kong filters after paging, so a page can be empty and still have a next.
		l.data = slices.DeleteFunc(l.data, func(v value.Value) bool { return !keep(v.(*value.Table)) })
		return l.answer([]string{e.Collection}, c.repeated("tags")+c.repeated("size"))
	})
}

// tagFilter reads "a,b" as all of the tags, and "a/b" as any.
func tagFilter(filter value.Value) (keep func(*value.Table) bool, complaint string) {
	if list, ok := filter.(*value.Table); ok && len(list.List) > 0 {
		filter = list.List[0]
	}
	text, separator := value.Concat(filter), ","
	if strings.Contains(text, "/") {
		separator = "/"
	}
	tags := strings.Split(strings.TrimSuffix(text, separator), separator)
	switch {
	case text == "":
		return nil, "cannot be null"
	case slices.ContainsFunc(tags, func(tag string) bool { return tag == "" || rules.Tag(tag) != "" }):
		return nil, "invalid filter syntax"
	case len(tags) > 5:
		return nil, "cannot query more than 5 tags"
	}
	return func(entity *value.Table) bool {
		found := 0
		for _, tag := range tags {
			if slices.Contains(entity.Table("tags").Items(), value.Value(value.String(tag))) {
				found++
			}
		}
		return found == len(tags) || found > 0 && separator == "/"
	}, ""
}

func (c *call) listChildren(s selection, path []string) answer {
	parent := s.owner.Value.(*value.Table).Text("id")
	prefix := strings.Join([]string{s.Name, c.config.Workspace, s.owner.Key, parent, ""}, "|")
	return c.sized(func(size int) answer {
		l, ok := c.pageOf(s.Entity, c.config.Where(s.Entity, s.owner.Key, parent), prefix, c.query.Text("offset"), size)
		if !ok {
			return badOffset(c.query.Text("offset"), "bad base64 encoding")
		}
		return l.answer(path, "")
	})
}

func (c *call) tagsRoute(path []string) methods {
	refuse := func() answer {
		return violation(about("tags", "does not support insert/upsert/update/delete operations"))
	}
	get := func() answer { return c.sized(func(size int) answer { return c.listTags(path, size) }) }
	if len(path) == 1 {
		return methods{"GET": get, "POST": refuse}
	}
	return methods{"GET": get, "PUT": refuse, "PATCH": refuse, "DELETE": refuse}
}

// listTags walks one kind of entity per page, as Kong does, so most pages are empty.
func (c *call) listTags(path []string, size int) answer {
	if len(path) == 2 && rules.Tag(path[1]) != "" {
		return respond(http.StatusBadRequest, failure(10, "invalid unique tag", rules.Tag(path[1]), nil))
	}
	kinds := c.catalog().Entities
	name, offset, wellFormed := strings.Cut(c.query.Text("offset"), "|")
	i := slices.IndexFunc(kinds, func(e *catalog.Entity) bool { return e.Name == name })
	if name != "" && !wellFormed {
		return badOffset(name, "bad offset string")
	}
	if i < 0 || offset == "nil" {
		i, offset = min(i+1, len(kinds)-1), ""
	}
	e := kinds[i]
	entities, ok := c.pageOf(e, c.config.Rows(e), e.Name+"|*|*|", offset, size)
	if !ok {
		return badOffset(offset, "bad base64 encoding")
	}
	var l listing
	if entities.offset != "" {
		l.offset = e.Name + "|" + entities.offset
	} else if i < len(kinds)-1 {
		l.offset = e.Name + "|nil"
	}
	for _, v := range entities.data {
		entity := v.(*value.Table)
		for _, tag := range entity.Table("tags").Items() {
			if len(path) == 1 || tag == value.String(path[1]) {
				l.data = append(l.data, value.Object(value.E("tag", tag), value.E("entity_name", value.String(e.Name)), value.E("entity_id", entity.Get("id"))))
			}
		}
	}
	if len(path) == 2 {
		return l.answer(path, "")
	}
	return l.answer(path, c.repeated("size"))
}
