package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reconform/reconform/kong-mock/internal/value"
)

// SharedDicts returns the shared memory zones of a default Kong, with their sizes in MiB.
func SharedDicts() map[string]int {
	return map[string]int{
		"kong": 5, "kong_locks": 8, "kong_healthchecks": 5, "kong_cluster_events": 5, "kong_rate_limiting_counters": 12,
		"kong_core_db_cache": 128, "kong_core_db_cache_miss": 12, "kong_db_cache": 128, "kong_db_cache_miss": 12,
		"kong_secrets": 5, "prometheus_metrics": 5,
	}
}

// SharedDict accepts the name of a shared memory zone.
func SharedDict(name string) string {
	if SharedDicts()[name] == 0 {
		return "failed validating: " + name
	}
	return ""
}

// setting reads a path below a plugin's config, which these checks trust to be a record.
func setting(plugin *value.Table, path ...string) value.Value {
	v := plugin.Get("config")
	for _, key := range path {
		v = value.Index(v, key)
	}
	return v
}

// ProxyCacheMemory demands that the memory strategy names a zone.
func ProxyCacheMemory(plugin *value.Table) string {
	if setting(plugin, "strategy") != value.String("memory") {
		return ""
	}
	if name := value.Text(setting(plugin, "memory", "dictionary_name")); SharedDict(name) != "" {
		return "missing shared dict '" + name + "'"
	}
	return ""
}

// ACMEStorage refuses the storage that needs a database.
func ACMEStorage(plugin *value.Table) string {
	if setting(plugin, "storage") == value.String("kong") {
		return `"kong" storage can't be used with dbless mode`
	}
	return ""
}

// ACMENamespace refuses the prefixes of the plugin's own keys.
func ACMENamespace(s string) string {
	for _, word := range []string{"kong_acme:renew_config:", "kong_acme:renew_last_run", "kong_acme:cert_key:"} {
		if strings.HasPrefix(s, word) {
			return "namespace can't be prefixed with reserved word: " + word
		}
	}
	return ""
}

// LambdaProxy demands a plain HTTP proxy.
func LambdaProxy(plugin *value.Table) string {
	scheme, rest, _ := strings.Cut(plugin.Table("config").Text("proxy_url"), ":")
	if scheme != "" && scheme != "http" && strings.HasPrefix(rest, "//") {
		return "proxy_url scheme must be http"
	}
	return ""
}

// LLMStatistics refuses statistics where the provider has none.
func LLMStatistics(llm *value.Table) string {
	if value.Truthy(llm.Table("logging").Get("log_statistics")) && llm.Text("route_type") == "llm/v1/completions" &&
		llm.Table("model").Text("provider") == "anthropic" {
		return "anthropic does not support statistics when route_type is llm/v1/completions"
	}
	return ""
}

// HTTPLogCredentials refuses two ways of authenticating at once.
func HTTPLogCredentials(config *value.Table) string {
	for name := range config.Table("headers").All() {
		if strings.EqualFold(name, "authorization") && splitURL(config.Text("http_endpoint")).hasUserinfo {
			return "specifying both an 'Authorization' header and user info in 'http_endpoint' is not allowed"
		}
	}
	return ""
}

// OAuth2Flows demands at least one flow.
func OAuth2Flows(config *value.Table) string {
	flows := []string{"enable_authorization_code", "enable_implicit_grant", "enable_client_credentials", "enable_password_grant"}
	if slices.ContainsFunc(flows, func(flow string) bool { return value.Truthy(config.Get(flow)) }) {
		return ""
	}
	return "at least one of these fields must be true: " + strings.Join(flows, ", ")
}

// ResponseLimits demands that no longer period has a lower limit.
func ResponseLimits(limits *value.Table) string {
	periods := [...]string{"second", "minute", "hour", "day", "month", "year"}
	for i, shorter := range periods {
		low, ok := limits.Get(shorter).(value.Number)
		if !ok {
			continue
		}
		for _, longer := range periods[i+1:] {
			if high, ok := limits.Get(longer).(value.Number); ok && high < low {
				return fmt.Sprintf("the limit for %s(%.1f) cannot be lower than the limit for %s(%.1f)", longer, high, shorter, low)
			}
		}
	}
	return ""
}

// RateLimits is ResponseLimits, and checks sync_rate against the policy.
func RateLimits(config *value.Table) string {
	if message := ResponseLimits(config); message != "" {
		return "T" + message[1:]
	}
	switch rate, ok := config.Get("sync_rate").(value.Number); {
	case !ok || rate == -1:
	case config.Text("policy") != "redis":
		return "sync_rate can only be used with the redis policy"
	case rate < 0.02:
		return "sync_rate must be greater than 0.02, or -1 to disable"
	}
	return ""
}

// Termination checks which parts of request-termination's answer go together.
func Termination(config *value.Table) string {
	hasBody, hasType := config.Text("body") != "", config.Text("content_type") != ""
	switch {
	case config.Text("message") != "" && (hasType || hasBody):
		return "message cannot be used with content_type or body"
	case hasType && !hasBody:
		return "content_type requires a body"
	case hasBody && value.Truthy(config.Get("echo")):
		return "echo cannot be used with content_type and body"
	}
	return ""
}

// ZipkinTags refuses a repeated name.
func ZipkinTags(tags *value.Table) string {
	seen := map[string]bool{}
	for _, tag := range tags.List {
		name := tag.(*value.Table).Text("name")
		if seen[name] {
			return "repeated tags are not allowed: " + name
		}
		seen[name] = true
	}
	return ""
}

// Renamed returns the expansion of a field that has a new name. The substitutes replace
// some of its values. Without a new name, the field is ignored.
func Renamed(name string, substitutes map[value.Value]value.Value) func(value.Value) *value.Table {
	return func(v value.Value) *value.Table {
		if name == "" {
			return nil
		}
		return value.Object(value.E(name, cmp.Or(substitutes[v], v)))
	}
}

// ExpandAlgorithm clears hash_on for the algorithms that hash nothing.
func ExpandAlgorithm(v value.Value) *value.Table {
	fields := value.Object(value.E("algorithm", v))
	if v == value.String("least-connections") || v == value.String("latency") {
		fields.Set("hash_on", value.Null{})
	}
	return fields
}

// ExpandHashOn lets hash_on choose the algorithm, whatever the upstream says.
func ExpandHashOn(v value.Value) *value.Table {
	if value.IsNull(v) {
		return value.Object(value.E("hash_on", value.String("none")))
	}
	algorithm := value.String("consistent-hashing")
	if v == value.String("none") {
		algorithm = "round-robin"
	}
	return value.Object(value.E("hash_on", v), value.E("algorithm", algorithm))
}
