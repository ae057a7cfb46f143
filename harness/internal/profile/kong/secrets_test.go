package kong

import (
	"testing"

	"github.com/reconform/reconform/harness/internal/base/redact"
)

func TestSecretsOfAConfiguration(t *testing.T) {
	r := redact.New()
	r.Add(secretsOf([]byte("not JSON"))...)
	r.Add(secretsOf([]byte(`{
		"consumers": [{"username": "alice", "keyauth_credentials": [{"key": "nested-key"}, {"key": 7}]}],
		"jwt_secrets": [{"key": "issuer", "secret": "flat-secret"}],
		"plugins": [{"config": {"key": "header"}}]
	}`))...)
	if got, want := r.String("alice nested-key issuer flat-secret header"), "alice [redacted] issuer [redacted] header"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
