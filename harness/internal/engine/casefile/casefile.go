// Package casefile writes findings as kuttl cases.
// The values of Secrets are replaced by placeholders, since cases are uploaded and committed.
package casefile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/reports"
)

// Case is the content of a kuttl case.
type Case struct {
	// Files has the documents of each file, by its name. A document is anything that marshals as JSON, and is not changed.
	Files map[string][]any
	// Attachments are further files, which are written as they are.
	Attachments map[string][]byte
	// Public, if set, reports whether a Secret's value may stay, as one that reconform has generated may.
	Public func(value string) bool
}

// Write stores the case as findings/NAME in the reports' directory, where a later run may replace it unless it was edited.
// It reports whether it has replaced the values of Secrets. It is safe for concurrent use.
func (c Case) Write(out, name string) (replaced bool, _ error) {
	names := slices.Sorted(maps.Keys(c.Files))
	documents := map[string][]any{}
	secrets := newSecrets(c.Public)
	for _, file := range names {
		copied, err := deepCopy(c.Files[file])
		if err != nil {
			return false, fmt.Errorf("%s: %w", file, err)
		}
		documents[file] = copied
		secrets.collect(copied)
	}
	if err := secrets.choosePlaceholders(); err != nil {
		return false, err
	}
	texts := map[string][]byte{}
	maps.Copy(texts, c.Attachments)
	for _, file := range names {
		changed := secrets.replace(documents[file])
		text, err := marshal(documents[file])
		if err != nil {
			return false, fmt.Errorf("%s: %w", file, err)
		}
		if changed {
			text = append([]byte(reports.SecretsNote), text...)
			replaced = true
		}
		texts[file] = text
	}
	return replaced, reports.WriteCase(out, name, texts)
}

// WithoutSecrets returns a copy of a value that marshals as JSON, with placeholders as in a Case.
func WithoutSecrets[T any](value T, public func(string) bool) (cleaned T, _ error) {
	documents, err := deepCopy([]any{value})
	if err != nil {
		return cleaned, err
	}
	secrets := newSecrets(public)
	secrets.collect(documents)
	if err := secrets.choosePlaceholders(); err != nil {
		return cleaned, err
	}
	secrets.replace(documents)
	text, _ := json.Marshal(documents[0]) // It came from JSON.
	err = utiljson.Unmarshal(text, &cleaned)
	return cleaned, err
}

// HarnessObject is the document of a harness object with one section, which is "spec" or "status".
func HarnessObject(kind, name, section string, content any) map[string]any {
	return map[string]any{
		"apiVersion": v1alpha1.Group + "/" + v1alpha1.Version,
		"kind":       kind,
		"metadata":   map[string]any{"name": name},
		section:      content,
	}
}

// AssertOnce is the TestAssert for a Check or a Replay. A read of either waits for its end, so kuttl need not try again.
func AssertOnce() map[string]any {
	return map[string]any{"apiVersion": "kuttl.dev/v1beta1", "kind": "TestAssert", "timeout": 1}
}

func deepCopy(documents []any) (copied []any, _ error) {
	text, err := json.Marshal(documents)
	if err != nil {
		return nil, err
	}
	err = utiljson.Unmarshal(text, &copied)
	return copied, err
}

func marshal(documents []any) ([]byte, error) {
	var texts [][]byte
	for _, document := range documents {
		text, err := yaml.Marshal(document)
		if err != nil {
			return nil, err
		}
		texts = append(texts, text)
	}
	return bytes.Join(texts, []byte("---\n")), nil
}
