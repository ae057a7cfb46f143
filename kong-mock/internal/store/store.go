// Package store holds an accepted configuration for reading. A Snapshot never changes,
// so reads need no lock, and a push replaces it whole.
package store

import (
	"cmp"
	"crypto/sha1"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/reconform/reconform/kong-mock/internal/catalog"
	"github.com/reconform/reconform/kong-mock/internal/declarative"
	"github.com/reconform/reconform/kong-mock/internal/rules"
	"github.com/reconform/reconform/kong-mock/internal/schema"
	"github.com/reconform/reconform/kong-mock/internal/value"
)

// EmptyHash is the hash of a Kong without entities.
const EmptyHash = "00000000000000000000000000000000"

const defaultWorkspace = "0dc6f45b-8f8d-40d2-a504-473544ee190b"

// Snapshot is one configuration.
type Snapshot struct {
	Hash string
	// Workspace is the id of the default workspace, which page offsets contain.
	Workspace string

	transform bool
	// sections are indexed at their first read, which keeps pushes cheap.
	sections map[string]func() *section
}

type section struct {
	rows []value.Entry
	// byValue lists the rows that have a value in a unique field, or an id in a foreign one.
	byValue map[fieldValue][]value.Entry
}

type fieldValue struct{ field, value string }

// Empty returns the configuration of a Kong that has just started.
func Empty() *Snapshot { return &Snapshot{Hash: EmptyHash, Workspace: defaultWorkspace} }

// New returns the snapshot of an accepted configuration.
func New(c *catalog.Catalog, config *declarative.Config, hash string) *Snapshot {
	s := Empty()
	s.transform, s.sections = config.Transform, map[string]func() *section{}
	for name, rows := range config.Sections {
		s.sections[name] = sync.OnceValue(func() *section { return newSection(c.Entity(name), rows) })
		if name != "workspaces" {
			s.Hash = hash
		}
	}
	for _, row := range config.Sections["workspaces"] {
		if row.Value.(*value.Table).Text("name") == "default" {
			s.Workspace = row.Key
		}
	}
	return s
}

func newSection(e *catalog.Entity, rows []value.Entry) *section {
	s := &section{rows: slices.Clone(rows), byValue: map[fieldValue][]value.Entry{}}
	slices.SortFunc(s.rows, func(a, b value.Entry) int { return strings.Compare(a.Key, b.Key) })
	for _, row := range s.rows {
		entity := row.Value.(*value.Table)
		for _, f := range e.Record.Fields {
			key := fieldValue{f.Name, cmp.Or(entity.Text(f.Name), entity.Table(f.Name).Text("id"))}
			if key.value != "" && (f.Unique || f.Type == schema.Foreign) {
				s.byValue[key] = append(s.byValue[key], row)
			}
		}
	}
	return s
}

func (s *Snapshot) section(e *catalog.Entity) *section {
	if get := s.sections[e.Name]; get != nil {
		return get()
	}
	return &section{}
}

// Rows returns the stored entities under their ids, in the order of those. Callers must not change them.
func (s *Snapshot) Rows(e *catalog.Entity) []value.Entry { return s.section(e).rows }

// Where returns the Rows with a value in a unique field, or with an id in a foreign one.
func (s *Snapshot) Where(e *catalog.Entity, field, text string) []value.Entry {
	return s.section(e).byValue[fieldValue{field, text}]
}

// From returns the position of the first of the rows whose id is not less than the given one.
func From(rows []value.Entry, id string) (position int, exact bool) {
	return slices.BinarySearchFunc(rows, id, func(row value.Entry, id string) int { return strings.Compare(row.Key, id) })
}

// Find returns the entity with a value in "id" or in a unique field, as Read gives it, or nil.
func (s *Snapshot) Find(e *catalog.Entity, field, text string) *value.Table {
	rows := s.Where(e, field, text)
	if i, exact := From(s.Rows(e), text); field == "id" && exact {
		rows = s.Rows(e)[i:]
	}
	if len(rows) == 0 {
		return nil
	}
	return s.Read(e, rows[0])
}

// Read returns a new copy of a row as GET shows it, or nil if it has expired.
func (s *Snapshot) Read(e *catalog.Entity, row value.Entry) *value.Table {
	entity, _ := e.Record.Fill(row.Value.(*value.Table), schema.Read) // A stored entity has no shorthands.
	// A declarative ttl is the time of expiry.
	if expiry, ok := entity.Get("ttl").(value.Number); ok {
		left := expiry - value.Number(time.Now().Unix())
		if left <= 0 {
			return nil
		}
		entity.Set("ttl", left)
	}
	if e.Name == "certificates" {
		entity.Set("snis", nil)
	}
	if s.transform {
		transform(e.Name, entity)
	}
	return entity
}

// transform applies what Kong does on storing an entity. The digests are Kong's choice.
func transform(name string, entity *value.Table) {
	switch {
	case name == "basicauth_credentials":
		sum := sha1.Sum([]byte(entity.Text("password") + entity.Table("consumer").Text("id")))
		entity.Set("password", value.String(hex.EncodeToString(sum[:])))
	case name == "ca_certificates":
		entity.Set("cert_digest", value.String(rules.Digest(entity.Text("cert"))))
	case name == "oauth2_credentials" && value.Truthy(entity.Get("hash_secret")):
		// Kong's salt is random, so only the form of the result can match.
		sum := sha512.Sum512([]byte(entity.Text("id") + entity.Text("client_secret")))
		encode := base64.RawStdEncoding.EncodeToString
		entity.Set("client_secret", value.String("$pbkdf2-sha512$i=10000,l=32$"+encode(sum[:16])+"$"+encode(sum[32:])))
	}
}
