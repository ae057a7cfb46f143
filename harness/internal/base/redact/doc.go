// Package redact keeps secret values out of text that is shown or stored.
//
// It knows the Secrets that any scenario, manifest, command or controller of the run writes, the credentials
// in a JSON push to Kong, the harness's own tokens, and those of the user's settings that may be secrets
// (see [Setting.MayBeSecret]). It finds such a value:
//
//   - plain, or line by line, as with one line of a PEM key;
//   - quoted for JSON, Go or YAML, or escaped for a URL;
//   - in base64, in either alphabet, alone or inside a longer text such as a Basic header;
//   - wrapped or cut short, in pieces of 24 bytes or more.
//
// A value of four or five bytes is replaced only as a whole word. A shorter one, and true, false, null and
// none, are replaced only in base64. Names, kinds and paths stay: with a Secret that holds "rabbitmq", the
// Service rabbitmq-nodes can still be read, while password=rabbitmq is hidden.
//
// Memory is bounded by a Bloom filter of 16 MiB. Tens of megabytes of distinct secrets in one run make it
// hide innocent text too, but it never forgets a secret.
package redact
