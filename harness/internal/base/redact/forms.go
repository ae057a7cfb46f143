package redact

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// spellings gives the ways in which logs and differences write a text.
func spellings(s string) []string {
	forms := []string{
		s,
		url.QueryEscape(s),
		url.PathEscape(s),
		url.User(s).String(),
		strings.ReplaceAll(s, "'", "''"), // YAML
	}
	for _, quoted := range quotings(s) {
		forms = append(forms, quoted)
		forms = append(forms, quotings(quoted)...) // a request's body inside a JSON log line
	}
	slices.Sort(forms)
	return slices.Compact(forms)
}

func quotings(s string) []string {
	forms := []string{strconv.Quote(s), strconv.QuoteToASCII(s)}
	for _, escapeHTML := range []bool{false, true} {
		var b strings.Builder
		enc := json.NewEncoder(&b)
		enc.SetEscapeHTML(escapeHTML)
		_ = enc.Encode(s) // a string always encodes
		forms = append(forms, strings.TrimSuffix(b.String(), "\n"))
	}
	for i, quoted := range forms {
		forms[i] = quoted[1 : len(quoted)-1]
	}
	slices.Sort(forms)
	return slices.Compact(forms)
}

// embedded gives the base64 that s yields inside a longer text, as in a Basic
// header: for each of the three alignments, the characters that depend on s alone.
func embedded(s string) []string {
	var forms []string
	for lead := range 3 {
		encoded := base64.RawStdEncoding.EncodeToString(append(make([]byte, lead), s...))
		core := encoded[(lead*8+5)/6 : (lead+len(s))*8/6]
		forms = append(forms, alphabets(core)...)
	}
	return forms
}

// encoded gives the base64 of s alone, with and without padding.
func encoded(s string) []string {
	padded := base64.StdEncoding.EncodeToString([]byte(s))
	return append(alphabets(padded), alphabets(strings.TrimRight(padded, "="))...)
}

var urlAlphabet = strings.NewReplacer("+", "-", "/", "_")

func alphabets(std string) []string {
	return slices.Compact([]string{std, urlAlphabet.Replace(std), url.QueryEscape(std)})
}
