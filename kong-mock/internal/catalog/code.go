package catalog

import (
	"strings"
	"sync"

	"github.com/reconform/reconform/kong-mock/internal/release"
	"github.com/reconform/reconform/kong-mock/internal/rules"
	"github.com/reconform/reconform/kong-mock/internal/schema"
	"github.com/reconform/reconform/kong-mock/internal/value"
)

func text(rule func(string) string) schema.Rule {
	return func(v value.Value) string { return rule(value.Text(v)) }
}

func record(rule func(*value.Table) string) schema.Rule {
	return func(v value.Value) string { return rule(v.(*value.Table)) }
}

// fieldRules maps the paths of fields to their rules. A plugin's paths start with its name
// and leave out "config". A path that starts with * matches any that ends in the rest.
var fieldRules = sync.OnceValue(func() map[string]schema.Rule {
	byPath := map[string]schema.Rule{}
	bind := func(rule schema.Rule, paths string) {
		for path := range strings.FieldsSeq(paths) {
			byPath[path] = rule
		}
	}
	bind(text(rules.Tag), "*.tags[] tags.tag")
	bind(text(rules.Name), "services.name routes.name plugins.instance_name filter_chains.name workspaces.name")
	bind(text(rules.Host), `services.host clustering_data_planes.hostname *.redis.host *.consul.host *.vault.host
		*.http_proxy_host *.https_proxy_host aws-lambda.aws_region aws-lambda.host datadog.host ldap-auth.ldap_host
		loggly.host statsd.host tcp-log.host udp-log.host`)
	bind(text(rules.HostAndPort), "upstreams.host_header")
	bind(text(rules.RouteHost), "routes.hosts[] acme.domains[]")
	bind(text(rules.SNI), "*.active.https_sni *.redis.server_name")
	bind(text(rules.WildcardSNI), "snis.name certificates.snis[] routes.snis[]")
	bind(text(rules.UpstreamName), "upstreams.name")
	bind(text(rules.Target), "targets.target")
	bind(text(rules.IP), "clustering_data_planes.ip")
	bind(text(rules.IPOrCIDR), "routes.sources[].ip routes.destinations[].ip ip-restriction.allow[] ip-restriction.deny[]")
	bind(text(rules.Path), "services.path upstreams.hash_on_cookie_path *.active.http_path rate-limiting.path")
	bind(text(rules.RoutePath), "routes.paths[]")
	bind(text(rules.URL), `acme.api_uri *.options.upstream_url aws-lambda.aws_sts_endpoint_url aws-lambda.proxy_url
		http-log.http_endpoint opentelemetry.traces_endpoint opentelemetry.logs_endpoint opentelemetry.endpoint
		redirect.location zipkin.http_endpoint`)
	bind(text(rules.RedirectURI), "oauth2_credentials.redirect_uris[]")
	bind(text(rules.HeaderName), `*.headers{} upstreams.hash_on_header upstreams.hash_fallback_header key-auth.key_names[]
		rate-limiting.header_name request-termination.trigger *.propagation.clear[]`)
	bind(text(rules.CookieName), "upstreams.hash_on_cookie")
	bind(text(rules.Certificate), "certificates.cert certificates.cert_alt ca_certificates.cert")
	bind(text(rules.Key), "certificates.key certificates.key_alt")
	bind(text(rules.JWTKey), "jwt_secrets.rsa_public_key:then_match")
	bind(record(rules.PEMKeys), "keys.pem")

	bind(text(rules.Origin), "cors.origins[]")
	bind(text(rules.LogField), "*.custom_fields_by_lua[]")
	bind(text(rules.SharedDict), "*.shm.shm_name")
	bind(text(rules.ACMENamespace), "*.extra_options.namespace")
	bind(record(rules.HTTPLogCredentials), "http-log")
	bind(record(rules.OAuth2Flows), "oauth2")
	bind(record(rules.RateLimits), "rate-limiting")
	bind(record(rules.ResponseLimits), "response-ratelimiting.limits[]")
	bind(record(rules.Termination), "request-termination")
	bind(record(rules.ZipkinTags), "zipkin.static_tags")
	bind(text(rules.HeaderRename), "*.rename.headers[]")
	for _, action := range []string{"remove", "replace", "add", "append"} {
		bind(text(rules.HeaderPair), "request-transformer."+action+".headers[]")
	}
	for _, action := range []string{"rename", "replace", "add", "append"} {
		bind(text(rules.TemplatePair), "request-transformer."+action+".body[] request-transformer."+action+".querystring[]")
	}
	for _, phase := range []string{"certificate", "rewrite", "access", "header_filter", "body_filter", "log"} {
		bind(text(rules.Function("pre-function")), "pre-function."+phase+"[]")
		bind(text(rules.Function("post-function")), "post-function."+phase+"[]")
	}
	return byPath
})

// code joins a Catalog's schemas to the rules.
type code struct{ *Catalog }

func withoutConfig(path string) string { return strings.Replace(path, ".config", "", 1) }

func (c code) Rule(path string) schema.Rule {
	if path == "routes.snis[]" && (c.Flavor == release.Traditional || !c.Has(release.WildcardRouteSNIs)) {
		return text(rules.SNI)
	}
	if strings.HasSuffix(path, ".tags[]") && strings.Contains(path, ".config.") {
		return nil // A plugin's own tags are free text.
	}
	if strings.HasSuffix(path, ".redis_host") && !c.Has(release.NestedRedisFields) {
		return text(rules.Host)
	}
	if path == "upstreams.hash_on_cookie" && !c.Has(release.TokenCookieNames) {
		return text(rules.PlainCookieName)
	}
	path = withoutConfig(path)
	rule := fieldRules()[path]
	for i := range path {
		if rule == nil && path[i] == '.' {
			rule = fieldRules()["*"+path[i:]]
		}
	}
	return rule
}

func (c code) EntityRule(path string, sources []string) schema.Rule {
	switch key := strings.Join(sources, " "); {
	case key == "path_handling", strings.Contains(key, "flush_"): // These only log a deprecation.
		return func(value.Value) string { return "" }
	case path == "routes":
		return record(c.routerRule)
	case key == "cert key":
		return record(rules.KeyPair("cert", "key", "certificate does not match key"))
	case key == "cert_alt key_alt":
		return record(rules.KeyPair("cert_alt", "key_alt", "alternative certificate does not match key"))
	case key == "cert cert_alt":
		return record(rules.AlternativeCertificate)
	case path == "ca_certificates":
		return record(rules.Authority)
	case path == "keys":
		return record(rules.JWK)
	case path == "filter_chains":
		return func(value.Value) string { return "wasm support is not enabled" }
	case path == "acme":
		return record(rules.ACMEStorage)
	case path == "aws-lambda":
		return record(rules.LambdaProxy)
	case path == "proxy-cache":
		return record(rules.ProxyCacheMemory)
	case key == "route_type model logging":
		return record(rules.LLMStatistics)
	}
	panic("no rule for the entity check of " + path)
}

// routerRule gives the Rust router as much of a route as the release and its flavor do.
func (c code) routerRule(route *value.Table) string {
	switch {
	case c.Flavor == release.Traditional:
	case c.Flavor == release.Expressions, c.Has(release.RouterChecksAllMatchers):
		return rules.Router(route)
	case c.Has(release.RouterChecksPaths) && !c.Has(release.RouterChecksNothing):
		return rules.Router(value.Object(value.E("protocols", value.Strings("http")), value.E("paths", route.Get("paths"))))
	}
	return ""
}

func (code) Expansion(path string) schema.Expansion {
	type substitutes = map[value.Value]value.Value
	return map[string]schema.Expansion{
		"services.url":              rules.ExpandServiceURL,
		"upstreams.algorithm":       rules.ExpandAlgorithm,
		"upstreams.hash_on":         rules.ExpandHashOn,
		"opentelemetry.endpoint":    rules.Renamed("traces_endpoint", nil),
		"session.cookie_lifetime":   rules.Renamed("rolling_timeout", nil),
		"session.cookie_idletime":   rules.Renamed("idling_timeout", substitutes{value.Null{}: value.Number(0)}),
		"session.cookie_renew":      rules.Renamed("", nil),
		"session.cookie_discard":    rules.Renamed("stale_ttl", nil),
		"session.cookie_samesite":   rules.Renamed("cookie_same_site", substitutes{value.String("off"): value.String("Lax")}),
		"session.cookie_httponly":   rules.Renamed("cookie_http_only", nil),
		"session.cookie_persistent": rules.Renamed("remember", nil),
	}[withoutConfig(path)]
}

func (c code) Record(entity string) *schema.Record { return c.Entity(entity).Record }
