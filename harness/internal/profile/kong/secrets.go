package kong

import (
	"encoding/json"
	"slices"
)

// secretFields names the secret fields of Kong's entities, by section.
var secretFields = map[string][]string{
	"basicauth_credentials": {"password"},
	"certificates":          {"key", "key_alt"},
	"hmacauth_credentials":  {"secret"},
	"jwt_secrets":           {"secret"},
	"keyauth_credentials":   {"key"},
	"oauth2_credentials":    {"client_secret"},
}

// secretsOf finds the credentials and private keys of a declarative configuration in JSON, whether its entities are nested or not.
func secretsOf(config []byte) []string {
	var root any
	_ = json.Unmarshal(config, &root) // What is not JSON leaves root empty.
	return appendSecrets(nil, root, nil)
}

func appendSecrets(secrets []string, node any, fields []string) []string {
	switch node := node.(type) {
	case []any:
		for _, item := range node {
			secrets = appendSecrets(secrets, item, fields)
		}
	case map[string]any:
		for field, value := range node {
			if text, ok := value.(string); ok && slices.Contains(fields, field) {
				secrets = append(secrets, text)
			}
			secrets = appendSecrets(secrets, value, secretFields[field])
		}
	}
	return secrets
}
