package checks

import (
	"encoding/base64"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/base/article"
	"github.com/reconform/reconform/harness/internal/base/redact"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
)

var secretsCheck = Check{
	Name:        "secrets",
	Requirement: "No password, token or private key from a Secret appears in a log, an Event, a status or a ConfigMap.",
	Passive:     true, OfOperator: true,
	Unplanned: "no history has a Secret with a password, a token or a private key",
	judge: func(c *Case) Verdict {
		credentials := credentialsIn(c.Record)
		if credentials == nil {
			return Verdict{}
		}
		var problems []Problem
		for _, place := range publicTexts(c.Now()) {
			for _, credential := range credentials {
				if excerpt, found := credential.findIn(place.text); found {
					problems = append(problems, newProblem(place.sort, "a Secret's value appears in "+place.sort,
						fmt.Sprintf("%s is in %s: %s", credential.name, place.name, excerpt)).asCertain())
				}
			}
		}
		return judged(problems...)
	},
}

// A credential is a value of a Secret that must not get out. A user's name, a host or a certificate beside it may.
type credential struct{ name, value string }

var (
	isCredential = regexp.MustCompile(`(?i)pass(word|wd|phrase)?$|token$|secret|private|(^|[-_.])key$|apikey|credential|cookie`)
	isPublic     = regexp.MustCompile(`(?i)public|\.pub$|name$|id$`)
)

// shortestCredential keeps a value such as "admin" from being found in every text.
const shortestCredential = 8

func credentialsIn(r execute.Record) (all []credential) {
	var secrets []*unstructured.Unstructured
	for _, name := range r.Companions() {
		secrets = append(secrets, r.Content(name))
	}
	for _, p := range r.Now().Products {
		secrets = append(secrets, p.Content)
	}
	instance := fmt.Sprint(r.Content(history.Instance).Object)
	for _, secret := range slices.DeleteFunc(secrets, func(o *unstructured.Unstructured) bool { return o.GetKind() != "Secret" }) {
		data := dataOf(secret)
		for _, key := range slices.Sorted(maps.Keys(data)) {
			value := strings.TrimSpace(data[key])
			// What the instance has in plain text is no secret, nor is a placeholder that repeats the key's name.
			isKnown := strings.Contains(instance, value) || strings.Contains(strings.ToLower(key+secret.GetName()), strings.ToLower(value))
			if isCredential.MatchString(key) && !isPublic.MatchString(key) && len(value) >= shortestCredential && !isKnown {
				all = append(all, credential{fmt.Sprintf("the key %s of Secret %s", key, secret.GetName()), value})
			}
		}
	}
	return all
}

// quotedContext is how much of the text before a credential is quoted.
const quotedContext = 80

// findIn also looks for the forms that a logged object has. Of a PEM block it looks for a line, as the others may be escaped.
func (c credential) findIn(text string) (excerpt string, found bool) {
	plain := c.value
	if lines := strings.Split(c.value, "\n"); len(lines) > 2 && strings.HasPrefix(c.value, "-----BEGIN") {
		plain = lines[len(lines)/2]
	}
	for _, form := range []string{plain, base64.StdEncoding.EncodeToString([]byte(c.value))} {
		if before, _, found := strings.Cut(text, form); found {
			if plain != c.value {
				before = ""
			}
			return "…" + strings.ToValidUTF8(before[max(0, len(before)-quotedContext):], "") + redact.Mark, true
		}
	}
	return "", false
}

// A publicText is one that people can read who may not read Secrets.
type publicText struct{ sort, name, text string }

func publicTexts(f *execute.Frame) (texts []publicText) {
	for _, line := range f.StepLog {
		texts = append(texts, publicText{"the operator's log", "a line of the log", line})
	}
	for _, w := range f.StepWrites() {
		if event, ok := w.Event(); ok && w.BySubject() {
			texts = append(texts, publicText{"an Event", "the Event " + event.Reason, event.Message})
		}
	}
	for _, o := range f.Named {
		status := fmt.Sprint(o.Content.Object["status"])
		texts = append(texts, publicText{"the status of " + article.A(o.Content.GetKind()), "the status of " + nameOf(o), status})
	}
	for _, p := range f.Products {
		if p.Is("configmaps") {
			texts = append(texts, publicText{"a ConfigMap", nameOf(p.Object), fmt.Sprint(p.Content.Object["data"])})
		}
	}
	return texts
}
