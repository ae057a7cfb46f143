// Package kongmock simulates the Admin API of open-source Kong Gateway in DB-less mode.
// It validates what it is sent and answers as Kong does, flattened errors and quirks
// included. It proxies no traffic.
//
// A Server is an http.Handler:
//
//	kong, err := kongmock.New(kongmock.Options{})
//	...
//	admin := httptest.NewServer(kong)
//
// Use [Server.SetFault] to make it misbehave, and [Server.Reset] to restart it empty.
//
// # What is simulated
//
//   - POST /config as JSON, YAML, a form or multipart, with flatten_errors and check_hash. It covers all core
//     entities and credentials and the 45 bundled plugins, with nesting, defaults, shorthand fields, derived ids,
//     references, uniqueness and cross-field rules.
//   - The syntax of regular expressions (PCRE2, then Rust's engine), of route expressions, and of Lua in plugins.
//   - GET /, /status, /status/ready, /config, /endpoints, /schemas/... and the validate routes.
//   - Paged and tag-filtered lists, and single and nested entities. Writes are validated and then refused with 405.
//
// # Quirks that a controller meets
//
//   - With no error that can be flattened, flattened_errors is {} and not [].
//   - check_hash=1 never gives 304 for a plain JSON document. YAML or a config field can get it.
//   - After a push without entities, the hash stays 32 zeros and /status/ready is 503.
//   - A dangling reference or a duplicate custom_id gives 400 with no error at all once flattened,
//     and 500 if the entity has no name.
//   - Duplicate nested route names, SNIs or credentials stay in fields, or an entity at the same top-level index is blamed.
//   - A certificate with nested SNIs is blamed beside any field error.
//   - A nested plugin with a bad deprecated field gives 201 without the plugin if it is last in its list.
//     At the top level it gives 500.
//   - A path such as ~/(?!a), ~/{id} or ~/[\w-]{1,255} gets an entity error from the router, except under
//     the traditional flavor.
//
// # Versions
//
// Each version has its own plugins and plugin schemas. These are the other changes:
//
//   - 3.1 takes flatten_errors for an unknown field of a JSON document, and rejects it.
//   - 3.2 has flattened_errors, and its router checks paths.
//   - 3.3 takes flattened errors out of fields, and has /status/ready.
//   - 3.4 rejects duplicates.
//   - 3.6 flattens top-level duplicates and shows unset fields as null. This version alone has no router check.
//   - 3.7 flattens duplicate ids one level down, allows wildcard SNIs on routes, and wrongly blames certificates.
//   - 3.8 fails a document with nested SNIs if it is validated twice, as one with a basic-auth credential is.
//   - 3.9 takes application/yaml, where earlier versions take only text/yaml.
//
// # The program
//
// Of a list of addresses in Kong's syntax, the first without ssl is served. KONG_DATABASE must be off or unset.
// Variables of Kong's that its help does not name are ignored.
//
// # Limits
//
//   - A body of more than 10 MiB, Kong's default, gets 413.
//   - More than 1,000 levels of nesting get 400, as from Kong's JSON decoder.
//   - More than 2 million values, or 500,000 lists and objects, get 413. YAML aliases count as expanded.
//   - YAML with more than 1 million lines, commas and opening brackets, or with 16 MiB of text repeated
//     by aliases, gets 413.
//   - A connection is closed after one minute for a request, with a 408 if the body stalled, or after
//     75 seconds between requests.
//
// # What is not simulated
//
//   - Enterprise, Konnect, a database, hybrid mode, custom plugins, WebAssembly, TLS and CORS headers.
//   - Several workers, and the 429, 503 and 504 of a busy Kong. Use a fault for those.
//   - /metrics, /timers, /cache, /debug, /acme, /proxy-cache and changes of a target's health, which answer 501.
//     No target is probed or resolved. The settings in GET / and the memory figures in /status are fixed.
//   - The position in a YAML syntax error, and the ends of messages from OpenSSL, PCRE2 and the router.
//     Keys and certificates are read by Go's crypto/x509, and only as PEM.
//   - Orders that come from Lua's hash tables: which of a map's bad entries is reported, siblings of different
//     types in flattened_errors, and items after a gap in message.
//   - The expressions flavor, paging, /tags and /workspaces before 3.9. They behave as in 3.9.
package kongmock
