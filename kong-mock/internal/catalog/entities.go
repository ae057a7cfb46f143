package catalog

import (
	"github.com/reconform/reconform/kong-mock/internal/schema"
	"github.com/reconform/reconform/kong-mock/internal/uuids"
	"github.com/reconform/reconform/kong-mock/internal/value"
)

// Entity is one kind of thing that Kong stores.
type Entity struct {
	// Name is that of its section in a declarative document.
	Name string
	// Collection is its first path segment in the Admin API, or "" if it has none.
	// Nested is the segment below a parent.
	Collection, Nested string
	// EndpointKey is the field that can stand for the id in a path or a reference.
	EndpointKey string
	// CacheKey lists the fields from which a missing id is derived.
	CacheKey []string
	// PrimaryKey lists the fields that identify it, where that is not "id".
	PrimaryKey []string
	TTL        bool

	// The rest is set by the Catalog.

	// Rank is its place in the order in which Kong reads sections, parents first.
	Rank   int
	Record *schema.Record
	// References are its foreign fields. Children maps the entities that refer to it to their field.
	References []*schema.Field
	Children   map[string]string
	IDs        uuids.Namespace
}

// Identify returns the entity's primary key as one string.
func (e *Entity) Identify(entity *value.Table) string {
	if e.PrimaryKey == nil {
		return value.Text(entity.Get("id"))
	}
	key := value.Text(entity.Get(e.PrimaryKey[0]))
	for _, field := range e.PrimaryKey[1:] {
		key += ":" + value.Text(entity.Get(field))
	}
	return key
}

// entities lists what the /schemas routes do not tell, in the order of Rank.
func entities() []*Entity {
	type fields = []string
	return []*Entity{
		{Name: "workspaces", EndpointKey: "name", CacheKey: fields{"name"}},
		{Name: "ca_certificates", Collection: "ca_certificates"},
		{Name: "certificates", Collection: "certificates"},
		{Name: "clustering_data_planes", TTL: true},
		{Name: "consumers", Collection: "consumers", EndpointKey: "username"},
		{Name: "key_sets", Collection: "key-sets", EndpointKey: "name"},
		{Name: "keys", Collection: "keys", EndpointKey: "name", CacheKey: fields{"kid", "set"}},
		{Name: "parameters", PrimaryKey: fields{"key"}},
		{Name: "services", Collection: "services", EndpointKey: "name"},
		{Name: "routes", Collection: "routes", EndpointKey: "name"},
		{Name: "filter_chains", Collection: "filter-chains", EndpointKey: "name", CacheKey: fields{"route", "service"}},
		{Name: "plugins", Collection: "plugins", EndpointKey: "instance_name", CacheKey: fields{"name", "route", "service", "consumer"}},
		{Name: "snis", Collection: "snis", EndpointKey: "name"},
		{Name: "upstreams", Collection: "upstreams", EndpointKey: "name"},
		{Name: "targets", Collection: "targets", EndpointKey: "target", CacheKey: fields{"upstream", "target"}},
		{Name: "vaults", Collection: "vaults", EndpointKey: "prefix", CacheKey: fields{"prefix"}},
		{Name: "acls", Collection: "acls", CacheKey: fields{"consumer", "group"}},
		{Name: "acme_storage", Collection: "acme_storage", CacheKey: fields{"key"}, TTL: true},
		{Name: "basicauth_credentials", Collection: "basic-auths", Nested: "basic-auth", EndpointKey: "username", CacheKey: fields{"username"}},
		{Name: "hmacauth_credentials", Collection: "hmac-auths", Nested: "hmac-auth", EndpointKey: "username", CacheKey: fields{"username"}},
		{Name: "jwt_secrets", Collection: "jwts", Nested: "jwt", EndpointKey: "key", CacheKey: fields{"key"}},
		{Name: "keyauth_credentials", Collection: "key-auths", Nested: "key-auth", EndpointKey: "key", CacheKey: fields{"key"}, TTL: true},
		{Name: "oauth2_credentials", Collection: "oauth2", EndpointKey: "client_id", CacheKey: fields{"client_id"}},
		{Name: "oauth2_authorization_codes", TTL: true},
		{Name: "oauth2_tokens", Collection: "oauth2_tokens", EndpointKey: "access_token", CacheKey: fields{"access_token"}, TTL: true},
		{Name: "ratelimiting_metrics", PrimaryKey: fields{"identifier", "period", "period_date", "service_id", "route_id"}, TTL: true},
		{Name: "sessions", Collection: "sessions", EndpointKey: "session_id", CacheKey: fields{"session_id"}, TTL: true},
	}
}

// shorthands lists the entities' shorthand fields, all strings, which their schemas omit.
func shorthands(entity string) *value.Table {
	list := value.List()
	for _, name := range map[string][]string{"services": {"url"}, "upstreams": {"algorithm", "hash_on"}}[entity] {
		list.List = append(list.List, value.Object(value.E(name, value.Object(value.E("type", value.String("string"))))))
	}
	return list
}

// together lists the fields that Kong needs at once to hash a secret.
func together(entity string) [][]string {
	return map[string][][]string{
		"basicauth_credentials": {{"password", "consumer.id"}},
		"oauth2_credentials":    {{"hash_secret", "client_secret"}},
	}[entity]
}
