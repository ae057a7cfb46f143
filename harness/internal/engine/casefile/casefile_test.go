package casefile

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/yaml"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func b64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func parse(text string) (document any) {
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		panic(err)
	}
	return document
}

// written returns the text of a case's only file.
func written(t *testing.T, documents ...any) (text string, replaced bool) {
	out := t.TempDir()
	c := Case{Files: map[string][]any{"00-a.yaml": documents}, Public: func(value string) bool { return value == "generated-1" }}
	replaced = must(c.Write(out, "a"))
	return string(must(os.ReadFile(filepath.Join(out, "findings/a/00-a.yaml")))), replaced
}

// placeholdersOf returns what becomes of a Secret's values.
func placeholdersOf(t *testing.T, values map[string]string) map[string]string {
	text, _ := written(t, map[string]any{"apiVersion": "v1", "kind": "Secret", "stringData": values})
	var secret struct{ StringData map[string]string }
	if err := yaml.Unmarshal([]byte(text), &secret); err != nil {
		t.Fatal(err)
	}
	return secret.StringData
}

func TestAValueIsReplacedWhereverItStands(t *testing.T) {
	const password = "s3cr3t-horse"
	const secret = `{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "login"}, `
	replay := func(path, body string) string {
		return fmt.Sprintf(`{kind: Replay, spec: {requests: [{method: PATCH, path: %q, body: %q}]}}`, path, body)
	}
	for name, text := range map[string]string{
		"data":        secret + `data: {a: ENCODED}}`,
		"stringData":  secret + `stringData: {a: PLAIN}}`,
		"merge patch": secret + `stringData: {a: PLAIN, b: null}}`,
		"List":        `{kind: List, items: [` + secret + `data: {a: ENCODED}}]}`,
		"Write":       `{kind: Write, spec: {requests: [{object: ` + secret + `data: {a: ENCODED}}}]}}`,
		"Write's JSON patch": `{kind: Write, spec: {requests: [{object: ` + secret + `},
			jsonPatch: [{op: add, path: /data/a, value: ENCODED}]}]}}`,
		"Replay":         replay("/api/v1/namespaces/a/secrets?fieldManager=b", `{"data": {"a": "ENCODED"}}`),
		"Replay's patch": replay("/api/v1/namespaces/a/secrets/b", `[{"op": "add", "path": "/stringData", "value": {"a": "PLAIN"}}]`),
		"embedded":       replay("/apis/a/v1/things", `{"spec": `+secret+`"data": {"a": "ENCODED"}}}`),
		"repeated":       `{kind: List, items: [{kind: Cache, spec: {url: "db://u:PLAIN@db"}}, ` + secret + `data: {a: ENCODED}}]}`,
		"last applied": `{kind: Secret, stringData: {a: b},
			metadata: {annotations: {kubectl.kubernetes.io/last-applied-configuration: PLAIN}}}`,
	} {
		document := parse(strings.NewReplacer("PLAIN", password, "ENCODED", b64(password), "\t", " ").Replace(text))
		before := fmt.Sprint(document)
		got, replaced := written(t, document)
		hasPlaceholder := strings.Contains(got, "placeholder-1") || strings.Contains(got, b64("placeholder-1"))
		if !replaced || !hasPlaceholder || strings.Contains(got, password) || strings.Contains(got, b64(password)) {
			t.Errorf("%s: got\n%s", name, got)
		}
		if fmt.Sprint(document) != before {
			t.Errorf("%s: the caller's document was changed", name)
		}
	}
}

func TestNamesAndGeneratedValuesStay(t *testing.T) {
	generated := parse(`{apiVersion: v1, kind: Secret, stringData: {a: generated-1, b: "true", c: ""}}`)
	if got, replaced := written(t, generated); replaced || got != string(must(yaml.Marshal(generated))) {
		t.Errorf("got\n%s", got)
	}
	got, _ := written(t,
		parse(`{apiVersion: v1, kind: Secret, metadata: {name: shop-db-1}, stringData: {host: shop-db-1, engine: postgres}}`),
		parse(`{kind: Cache, spec: {login: shop-db-1, engine: postgres}}`))
	if strings.Count(got, "shop-db-1") != 2 || strings.Count(got, "postgres") != 1 || strings.Contains(got, "host: shop") {
		t.Errorf("got\n%s", got)
	}
}

func TestOnlyEqualValuesGetEqualPlaceholders(t *testing.T) {
	values := map[string]string{}
	for i, value := range []string{"a", "a\n", "b", "placeholder-1", "1", "2", "11", `{"a":"b"}`, `{"a": "b"}`, "db://h/x?a", "db://h/x?b"} {
		values[fmt.Sprint("first", i)], values[fmt.Sprint("second", i)] = value, value
	}
	got, seen := placeholdersOf(t, values), sets.New[string]()
	for i := range len(values) / 2 {
		key := fmt.Sprint("first", i)
		if got[key] != got[fmt.Sprint("second", i)] || got[key] == values[key] || seen.Has(got[key]) {
			t.Errorf("%q became %q, in %q", values[key], got[key], got)
		}
		seen.Insert(got[key])
	}
}

func TestAPlaceholderKeepsItsForm(t *testing.T) {
	got := placeholdersOf(t, map[string]string{
		"json": `{"auths": {"registry.test": {"auth": "` + b64("alice:hunter2") + `"}}, "pin": 987654, "hunter2x9y8z7w6v5": true}`,
		"yaml": "type: S3\nconfig:\n  secret_key: hunter2\n",
		"url":  "postgres://alice:hunter2@db.corp.test:5432/shop?token=hunter2",
		"port": "5432", "hex": strings.Repeat("ab", 16), "base64": b64(strings.Repeat("k", 32)), "long": strings.Repeat("k-", 16),
	})
	for _, secret := range []string{"hunter2", "alice", b64("alice:hunter2"), "987654", "corp"} {
		if strings.Contains(fmt.Sprint(got), secret) {
			t.Errorf("%s is in %q", secret, got)
		}
	}
	var config struct {
		Auths map[string]struct{ Auth []byte }
		Pin   int
	}
	if err := json.Unmarshal([]byte(got["json"]), &config); err != nil || !strings.Contains(string(config.Auths["registry.test"].Auth), ":") {
		t.Errorf("JSON became %s: %v", got["json"], err)
	}
	if !strings.HasPrefix(got["yaml"], "config:\n  secret_key: placeholder") || !strings.HasSuffix(got["yaml"], "type: S3\n") {
		t.Errorf("YAML became %q", got["yaml"])
	}
	if u := must(url.Parse(got["url"])); u.Scheme != "postgres" || u.Port() != "5432" || u.User == nil {
		t.Errorf("the URL became %s", u)
	}
	if must(strconv.Atoi(got["port"])) > 65535 || len(got["long"]) != 32 ||
		len(must(hex.DecodeString(got["hex"]))) != 16 || len(must(base64.StdEncoding.DecodeString(got["base64"]))) != 32 {
		t.Errorf("got %q", got)
	}
}

func TestANewKeyFitsItsCertificateAndItsCA(t *testing.T) {
	chain, key, err := cert.GenerateSelfSignedCertKey("shop.test", nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	ca := must(cert.EncodeCertificates(must(cert.ParseCertsPEM(chain))[1]))
	values := map[string]string{"tls.crt": string(chain), "tls.key": string(key), "ca.crt": string(ca)}
	got := placeholdersOf(t, values)
	for name, value := range values {
		if got[name] == value {
			t.Errorf("%s has stayed", name)
		}
	}
	pair := must(tls.X509KeyPair([]byte(got["tls.crt"]), []byte(got["tls.key"])))
	roots := must(cert.NewPoolFromBytes([]byte(got["ca.crt"])))
	if _, err := pair.Leaf.Verify(x509.VerifyOptions{DNSName: "shop.test", Roots: roots}); err != nil {
		t.Error(err)
	}
}
