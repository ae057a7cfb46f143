package redact

import (
	"encoding/json"
	"slices"
)

// kongSecrets names the secret fields of Kong's entities, by section.
var kongSecrets = map[string][]string{
	"basicauth_credentials": {"password"},
	"certificates":          {"key", "key_alt"},
	"hmacauth_credentials":  {"secret"},
	"jwt_secrets":           {"secret"},
	"keyauth_credentials":   {"key"},
	"oauth2_credentials":    {"client_secret"},
}

// AddKongConfig makes known the credentials and private keys of a declarative
// configuration in JSON, whether its entities are nested or not.
func (r *Redactor) AddKongConfig(config []byte) {
	var root any
	_ = json.Unmarshal(config, &root) // What is not JSON leaves root empty.
	r.addKong(root, nil)
}

func (r *Redactor) addKong(node any, secretFields []string) {
	switch node := node.(type) {
	case []any:
		for _, item := range node {
			r.addKong(item, secretFields)
		}
	case map[string]any:
		for field, value := range node {
			if text, ok := value.(string); ok && slices.Contains(secretFields, field) {
				r.Add(text)
			}
			r.addKong(value, kongSecrets[field])
		}
	}
}
