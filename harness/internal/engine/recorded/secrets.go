package recorded

import (
	"encoding/base64"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
)

var secretsPath = regexp.MustCompile(`^/api/v1/namespaces/[^/]+/secrets(/|$)`)

// standIns numbers the values of Secrets. Equal ones get the same stand-in, so that a write still changes what it changed.
type standIns map[string]int

// hideIn replaces the values in a write to a Secret.
func (s standIns) hideIn(r v1alpha1.RecordedRequest) (v1alpha1.RecordedRequest, error) {
	if !secretsPath.MatchString(pathOf(r)) || r.Body == "" {
		return r, nil
	}
	body, err := decode([]byte(r.Body))
	if err != nil {
		return r, err
	}
	if operations, isJSONPatch := body.([]any); isJSONPatch {
		for _, operation := range operations {
			if fields, _ := operation.(map[string]any); fields["value"] != nil {
				fields["value"] = s.hide(fmt.Sprint(fields["path"]), fields["value"])
			}
		}
	} else {
		body = s.hide("", body)
	}
	r.Body, err = encode(body)
	return r, err
}

// hide is given a part of a Secret, and its JSON pointer.
func (s standIns) hide(at string, value any) any {
	switch v := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			v[key] = s.hide(at+"/"+strings.ReplaceAll(key, "/", "~1"), v[key])
		}
	case string:
		switch {
		case v == "":
		case strings.HasPrefix(at, "/stringData/"):
			return s.of(at, v)
		case strings.HasPrefix(at, "/data/"):
			plain, _ := base64.StdEncoding.DecodeString(v) // The apiserver has accepted it.
			return base64.StdEncoding.EncodeToString([]byte(s.of(at, string(plain))))
		case at == "/metadata/annotations/"+strings.ReplaceAll(corev1.LastAppliedConfigAnnotation, "/", "~1"):
			return "{}" // It repeats the values.
		}
	}
	return value
}

func (s standIns) of(at, value string) string {
	if s[value] == 0 {
		s[value] = len(s) + 1
	}
	// The apiserver wants JSON under these keys.
	if strings.HasSuffix(at, "/"+corev1.DockerConfigJsonKey) || strings.HasSuffix(at, "/"+corev1.DockerConfigKey) {
		return fmt.Sprintf(`{"stand-in-%d": {}}`, s[value])
	}
	return fmt.Sprintf("stand-in-%d", s[value])
}
