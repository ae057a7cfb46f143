package catalog

import (
	"github.com/reconform/reconform/kong-mock/internal/release"
	"github.com/reconform/reconform/kong-mock/internal/schema"
	"github.com/reconform/reconform/kong-mock/internal/value"
)

// protocolVariant returns what a route's first protocol adds to its schema, or nil.
// No route of the Admin API shows these.
func (c *Catalog) protocolVariant(protocol string) *schema.Record {
	v := routeVariant{Catalog: c, fields: value.List(), checks: value.List()}
	mixed := c.Flavor == release.Expressions
	switch protocol {
	case "http", "https":
		v.when = "'http' or 'https'"
		if !mixed {
			v.forbid("sources", "destinations")
		}
		v.requireMatcher("http", "methods", "hosts", "headers", "paths")
	case "grpc", "grpcs":
		v.when = "'grpc' or 'grpcs'"
		v.field("strip_path", value.E("type", value.String("boolean")), value.E("required", value.Bool(true)),
			value.E("default", value.Bool(false)), value.E("ne", value.Bool(true)))
		if v.forbid("methods"); !mixed {
			v.forbid("sources", "destinations")
		}
		v.requireMatcher("grpc", "hosts", "headers", "paths")
	case "tcp", "tls", "udp", "tls_passthrough":
		v.when = "'tcp', 'tls', 'tls_passthrough' or 'udp'"
		v.forbid("methods", "hosts", "paths", "headers")
		v.require(allOf("tcp", "tls", "udp"), "must set one of %s when 'protocols' is 'tcp', 'tls' or 'udp'", "sources", "destinations", "snis")
		v.require(allOf("tls_passthrough"), "must set snis when 'protocols' is 'tls_passthrough'", "snis")
	default:
		return nil
	}
	return schema.Parse(value.Object(value.E("fields", v.fields), value.E("entity_checks", v.checks)), "routes", code{c})
}

// routeVariant builds a schema in the format of the others.
type routeVariant struct {
	*Catalog
	when           string
	fields, checks *value.Table
}

func (v *routeVariant) field(name string, attributes ...value.Entry) {
	spec := value.Object(attributes...)
	spec.Set("err", value.String("cannot set '"+name+"' when 'protocols' is "+v.when))
	v.fields.List = append(v.fields.List, value.Object(value.E(name, spec)))
}

func (v *routeVariant) forbid(names ...string) {
	for _, name := range names {
		v.field(name, value.E("eq", value.Null{}))
	}
}

func (v *routeVariant) matchers(names ...string) *value.Table {
	if v.Flavor == release.Expressions {
		names = append(names, "expression")
	}
	return value.Strings(names...)
}

// require demands one of the named fields when the protocols meet the condition.
func (v *routeVariant) require(condition *value.Table, message string, names ...string) *value.Table {
	check := value.Object(value.E("if_field", value.String("protocols")), value.E("if_match", condition),
		value.E("then_at_least_one_of", v.matchers(names...)), value.E("then_err", value.String(message)))
	v.checks.List = append(v.checks.List, value.Object(value.E("conditional_at_least_one_of", check)))
	return check
}

// requireMatcher demands one of the named fields, or for the secure protocol an SNI.
func (v *routeVariant) requireMatcher(plain string, names ...string) {
	message := "must set one of %s when 'protocols' is '" + plain
	check := v.require(value.Object(value.E("contains", value.String(plain+"s"))), message+"s'", append(names, "snis")...)
	check.Set("else_match", value.Object(value.E("contains", value.String(plain))))
	check.Set("else_then_at_least_one_of", v.matchers(names...))
	check.Set("else_then_err", value.String(message+"'"))
}

func allOf(protocols ...string) *value.Table {
	return value.Object(value.E("elements", value.Object(value.E("type", value.String("string")), value.E("one_of", value.Strings(protocols...)))))
}
