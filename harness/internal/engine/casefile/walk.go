package casefile

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// A walker edits the strings of documents in place. It knows where the values of Secrets stand.
type walker struct {
	// secret is given each value of a Secret, decoded. other is given every other string, and the name of its field.
	secret  func(value string) string
	other   func(field, text string) string
	changes int
}

var (
	secretsPath = regexp.MustCompile(`^/api/v1/namespaces/[^/]+/secrets([/?]|$)`)
	lastApplied = "/metadata/annotations/" + escapePointer(corev1.LastAppliedConfigAnnotation)
)

func escapePointer(key string) string { return strings.ReplaceAll(key, "/", "~1") }

func isSecret(value any) bool {
	object, _ := value.(map[string]any)
	return object["kind"] == "Secret" && (object["apiVersion"] == "v1" || object["apiVersion"] == nil)
}

func (w *walker) walk(field string, value any) any {
	switch v := value.(type) {
	case string:
		return w.note(v, w.other(field, v))
	case []any:
		for i := range v {
			v[i] = w.walk(field, v[i])
		}
	case map[string]any:
		if isSecret(v) {
			return w.inSecret("", v)
		}
		path, _ := v["path"].(string)
		for _, key := range slices.Sorted(maps.Keys(v)) {
			body, isText := v[key].(string)
			switch {
			case key == "jsonPatch" && isSecret(v["object"]): // a request of a Write
				v[key] = w.inSecret("", v[key])
			case key == "body" && isText && v["method"] != nil: // a request of a Replay
				v[key] = w.inBody(body, secretsPath.MatchString(path))
			default:
				v[key] = w.walk(key, v[key])
			}
		}
	}
	return value
}

func (w *walker) inBody(body string, ofSecret bool) string {
	var content any
	if err := utiljson.Unmarshal([]byte(body), &content); err != nil {
		if ofSecret && body != "" {
			return w.note(body, w.secret(body))
		}
		return body
	}
	before := w.changes
	if ofSecret {
		content = w.inSecret("", content)
	} else {
		content = w.walk("", content)
	}
	if w.changes == before {
		return body
	}
	return encodeJSON(content, "  ")
}

// inSecret is given a part of a Secret and its JSON pointer, or a patch of a Secret.
func (w *walker) inSecret(at string, value any) any {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			operation, _ := item.(map[string]any)
			if path, ok := operation["path"].(string); ok && at == "" && operation["value"] != nil {
				operation["value"] = w.inSecret(path, operation["value"])
			}
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			v[key] = w.inSecret(at+"/"+escapePointer(key), v[key])
		}
	case string:
		return w.note(v, w.textInSecret(at, v))
	}
	return value
}

func (w *walker) textInSecret(at, text string) string {
	switch {
	case strings.HasPrefix(at, "/stringData/"):
		return w.secret(text)
	case strings.HasPrefix(at, "/data/"):
		plain, err := base64.StdEncoding.DecodeString(text)
		if err != nil {
			return w.secret(text)
		}
		return base64.StdEncoding.EncodeToString([]byte(w.secret(string(plain))))
	case at == lastApplied:
		return "{}" // It repeats the values, or has earlier ones.
	}
	return w.other(at[strings.LastIndex(at, "/")+1:], text)
}

func (w *walker) note(before, after string) string {
	if before != after {
		w.changes++
	}
	return after
}

// encodeJSON is for what was decoded, which always encodes.
func encodeJSON(content any, indent string) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	_ = encoder.Encode(content)
	return text.String()
}
