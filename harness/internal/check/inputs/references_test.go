package inputs

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestWhatAReferenceGets(t *testing.T) {
	const (
		login = "<nil> [password username]"
		pair  = "kubernetes.io/tls [ca.crt tls.crt tls.key]"
	)
	k := newKind(t, specOf(`
  tokenSecret: {type: object, properties: {name: {type: string}, key: {type: string, default: token}}},
  apiSecret: {type: object, properties: {name: {type: string}, key: {type: string, description: 'The key. Defaults to "api-key".'}}},
  servingSecret: {type: string, description: "A Secret of type kubernetes.io/tls."},
  resultSecretName: {type: string, description: "The name of the Secret created by the operator, with the address."},
  userSecretName: {type: string, description: "The Secret with the password of the user created by the operator."},
  adminSecretName: {type: string, description: "The Secret with the login. If it is not set, one will be created."}`), Hints{})
	for spec, want := range map[string]string{
		`{cache: {secretName: s}}`:                      "Secret//s " + login,
		`{accessLog: {secretName: s}}`:                  "Secret//s " + login,
		`{tls: {passwordSecret: s}}`:                    "Secret//s " + login,
		`{ca: {secretName: s}}`:                         "Secret//s " + pair,
		`{clientCASecret: s}`:                           "Secret//s " + pair,
		`{servingSecret: s}`:                            "Secret//s " + pair,
		`{imagePullSecrets: [{name: s}]}`:               "Secret//s kubernetes.io/dockerconfigjson [.dockerconfigjson]",
		`{tokenSecret: {name: s}}`:                      "Secret//s <nil> [password token username]",
		`{apiSecret: {name: s}}`:                        "Secret//s <nil> [api-key password username]",
		`{auth: {secretName: s, userKey: login}}`:       "Secret//s <nil> [login password username]",
		`{source: {kind: Secret, name: s}}`:             "Secret//s " + login,
		`{secretRef: {name: s, namespace: shop}}`:       "Secret/shop/s " + login + "; Namespace//shop <nil> []",
		`{secretName: s, secretNamespace: shop}`:        "Secret/shop/s " + login,
		`{adminSecretName: s}`:                          "Secret//s " + login,
		`{userSecretName: s}`:                           "Secret//s " + login,
		`{priorityClassName: high}`:                     "PriorityClass//high <nil> []",
		`{priorityClassName: system-node-critical}`:     "",
		`{resultSecretName: s}`:                         "",
		`{serviceAccount: {name: robot, create: true}}`: "",
	} {
		var got []string
		for _, need := range Needs(k.schema, withSpec(spec)) {
			data, _ := need.Object["stringData"].(Content)
			name := strings.ReplaceAll(identity(need.Object), "<nil>", "")
			got = append(got, fmt.Sprintf("%s %v %s", name, need.Object["type"], slices.Sorted(maps.Keys(data))))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s: got %q, want %q", spec, got, want)
		}
	}
}

func TestASecretKeySelectorIsKnownByItsDescription(t *testing.T) {
	for description, want := range map[string]int{"The key of the secret to select from.": 1, "The key of a label.": 0} {
		selector := Schema{Properties: map[string]Schema{"name": {}, "key": {Description: description}}}
		s := &Schema{Properties: map[string]Schema{"spec": {Properties: map[string]Schema{"login": selector}}}}
		if got := Needs(s, parse(`{spec: {login: {name: a, key: b}}}`).(Content)); len(got) != want {
			t.Errorf("%s: got %v", description, got)
		}
	}
}
