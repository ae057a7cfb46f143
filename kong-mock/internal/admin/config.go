package admin

import (
	"crypto/md5"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/reconform/reconform/kong-mock/internal/declarative"
	"github.com/reconform/reconform/kong-mock/internal/problem"
	"github.com/reconform/reconform/kong-mock/internal/release"
	"github.com/reconform/reconform/kong-mock/internal/store"
	"github.com/reconform/reconform/kong-mock/internal/value"
)

func hashOf(text []byte) string {
	sum := md5.Sum(text)
	return hex.EncodeToString(sum[:])
}

// takeOption removes a parameter, so that it is no part of the document.
func (c *call) takeOption(name string) string {
	text := value.Text(c.params.Get(name))
	c.params.Set(name, nil)
	return text
}

func (c *call) push() answer {
	checkHash := c.takeOption("check_hash") == "1"
	flatten := c.node.release.Has(release.FlattenedErrors) &&
		slices.Contains([]string{"1", "true", "on", "yes"}, strings.ToLower(c.takeOption("flatten_errors")))

	// Only a document that comes as text has a hash before it is loaded.
	document, hash := c.params, ""
	if !value.Truthy(c.params.Get("_format_version")) {
		text := c.params.Get("config")
		if !value.Truthy(text) && c.raw == "" {
			return say(http.StatusBadRequest, "expected a declarative configuration")
		} else if !value.Truthy(text) {
			text = value.String(c.raw)
		}
		var err error
		if document, err = parseDocument(text); errors.Is(err, value.ErrTooLarge) {
			return say(http.StatusRequestEntityTooLarge, err.Error())
		} else if err != nil {
			problems := &problem.Tree{}
			problems.Set("error", problem.New("failed parsing declarative configuration: "+err.Error()))
			return respond(http.StatusBadRequest, invalidConfig(problems))
		}
		hash = hashOf([]byte(value.Text(text)))
	}
	if checkHash && hash == c.config.Hash {
		return answer{status: http.StatusNotModified}
	}

	config, problems := declarative.Load(c.catalog(), document)
	if problems != nil {
		var flattened value.Value
		if flatten {
			flattened = declarative.FlattenErrors(c.catalog(), document, problems)
		}
		body := invalidConfig(problems)
		body.Set("flattened_errors", flattened)
		return respond(http.StatusBadRequest, body)
	}
	body := c.encodeAccepted(config)
	if hash == "" {
		hash = hashOf(body)
	}
	c.node.config.Store(store.New(c.catalog(), config, hash))
	return encoded(http.StatusCreated, body)
}

// parseDocument reads text as JSON or, failing that, as YAML.
func parseDocument(text value.Value) (*value.Table, error) {
	switch text.(type) {
	case value.String, value.Number:
	default:
		return nil, errors.New("/usr/local/share/lua/5.1/lyaml/init.lua:460: bad argument #1 to 'parser' (must provide a string argument)")
	}
	decoded, err := value.DecodeJSON(value.Text(text))
	if _, ok := decoded.(*value.Table); !ok && !errors.Is(err, value.ErrTooLarge) {
		decoded, err = value.DecodeYAML(value.Text(text))
	}
	document, ok := decoded.(*value.Table)
	switch {
	case err != nil || ok:
		return document, err
	case value.IsNull(decoded): // Kong's YAML null is an empty table.
		return &value.Table{}, nil
	}
	return nil, errors.New("expected an object")
}

func invalidConfig(problems *problem.Tree) *value.Table {
	return failure(14, "invalid declarative configuration", "declarative config is invalid: "+problems.Compact(), problems)
}

func (c *call) encodeAccepted(config *declarative.Config) []byte {
	sections, size := &value.Table{}, 2
	for _, e := range c.catalog().Entities {
		if rows := config.Sections[e.Name]; rows != nil && e.Name != "workspaces" {
			sections.Set(e.Name, value.Object(rows...))
			// A sample sizes the buffer, which would otherwise be copied a dozen times.
			size += min(len(value.AppendJSON(nil, rows[len(rows)/2].Value))*9/8+48, 4096) * len(rows)
		}
	}
	if !c.node.release.Has(release.NullsInAnswer) {
		sections = withoutNulls(sections)
	}
	return value.AppendJSON(make([]byte, 0, size), sections)
}

func withoutNulls(t *value.Table) *value.Table {
	strip := func(v value.Value) value.Value {
		if inner, ok := v.(*value.Table); ok {
			return withoutNulls(inner)
		} else if value.IsNull(v) {
			return nil
		}
		return v
	}
	out := t.Clone()
	for i, item := range out.List {
		out.List[i] = strip(item)
	}
	for i, e := range out.Entries {
		out.Entries[i].Value = strip(e.Value)
	}
	return out
}

// export answers GET /config with a document that can be pushed again.
func (c *call) export() answer {
	document := value.Object(value.E("_format_version", value.String("3.0")), value.E("_transform", value.Bool(false)))
	unexported := []string{"workspaces", "clustering_data_planes", "oauth2_authorization_codes", "ratelimiting_metrics", "sessions"}
	for _, e := range c.catalog().Entities {
		list := value.List()
		for _, row := range c.config.Rows(e) {
			entity := c.config.Read(e, row)
			if entity == nil {
				continue
			}
			for _, f := range e.References {
				if reference := entity.Table(f.Name); reference != nil {
					entity.Set(f.Name, reference.Get("id"))
				}
			}
			list.List = append(list.List, entity)
		}
		if !list.Empty() && !slices.Contains(unexported, e.Name) {
			document.Set(e.Name, list)
		}
	}
	text, err := value.EncodeYAML(document)
	if err != nil {
		return say(http.StatusInternalServerError, fmt.Sprint("cannot export the configuration: ", err))
	}
	return respond(http.StatusOK, value.Object(value.E("config", value.String(text))))
}
