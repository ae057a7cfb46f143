package kongmock_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	kongmock "github.com/reconform/reconform/kong-mock"
)

// Only the corpus ran often enough to mark what is unstable. These stand in for the marks elsewhere.
var (
	generatedSecrets = []string{"/plugins/*/config/secret"}
	olderUnstable    = []string{
		"/plugins/*/config/secret", "/keyauth_credentials/*/key", "/hmacauth_credentials/*/secret", "/jwt_secrets/*/key",
		"/jwt_secrets/*/secret", "/memory", "/server", "/configuration_hash", "/flattened_errors#order", "/enabled_plugins#order",
	}
)

type corpus struct {
	file     string
	options  kongmock.Options
	unstable []string
}

// score counts recordings. A sequence is one, and holds only if every step does.
type score struct{ total, verdicts, bodies int }

func (s score) share(n int) float64 { return 100 * float64(n) / float64(s.total) }

func (s score) String() string {
	return fmt.Sprintf("verdicts %d/%d (%.1f%%), exact bodies %d/%[2]d (%.1[5]f%%)", s.verdicts, s.total, s.share(s.verdicts), s.bodies, s.share(s.bodies))
}

func TestFidelity(t *testing.T) {
	known := knownDifferences(t)
	current := replayAll(t, known, []corpus{
		{file: "corpus"},
		{file: "composite", unstable: generatedSecrets},
		{file: "ingress-controller-traffic"},
		{file: "corpus-expressions", options: kongmock.Options{RouterFlavor: "expressions"}},
		{file: "corpus-traditional", options: kongmock.Options{RouterFlavor: "traditional"}},
	})
	var olderCorpora []corpus
	for version := range strings.FieldsSeq("3.1.1 3.2.2 3.3.1 3.4.2 3.5.0 3.6.1 3.7.1 3.8.1") {
		olderCorpora = append(olderCorpora, corpus{"kong-" + version, kongmock.Options{Version: version}, olderUnstable})
	}
	older := replayAll(t, known, olderCorpora)

	fmt.Printf("Kong 3.9.3:      %v\nKong 3.1 to 3.8: %v\nThe rest are named in kong-mock/testdata/differences.txt.\n", current, older)
	if current.share(current.verdicts) < 99 || current.share(current.bodies) < 97 {
		t.Error("Kong 3.9.3 needs 99% of verdicts and 97% of exact bodies")
	}
	for line := range known {
		t.Errorf("no longer differs so; remove it from testdata/differences.txt: %s", line)
	}
}

// knownDifferences returns the lines "verdict|body FILE NAME".
func knownDifferences(t *testing.T) map[string]bool {
	text, err := os.ReadFile("testdata/differences.txt")
	if err != nil {
		t.Fatal(err)
	}
	known := map[string]bool{}
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			known[line] = true
		}
	}
	return known
}

// replayAll reports each difference that is not known, and takes those it meets out of known.
func replayAll(t *testing.T, known map[string]bool, corpora []corpus) score {
	var s score
	for _, c := range corpora {
		for _, r := range readRecordings(t, c.file) {
			kind, detail := c.compare(t, r)
			s.total++
			if kind != "verdict" {
				s.verdicts++
			}
			if kind == "" {
				s.bodies++
				continue
			}
			line := kind + " " + c.file + " " + r.Name
			if !known[line] {
				t.Errorf("new difference: %s%s", line, detail)
			}
			delete(known, line)
		}
	}
	return s
}

// compare returns "verdict", "body" or "", for the worst step of a recording.
func (c corpus) compare(t *testing.T, r recording) (kind, detail string) {
	kong := newKong(t, c.options)
	for _, step := range r.Steps {
		got, want := step.replay(kong), step.Response
		if a, b := verdict(got), verdict(want); a != b {
			return "verdict", firstDifference(a, b)
		}
		unstable := slices.Concat(want.Unstable, c.unstable)
		if a, b := exact(got, unstable), exact(want, unstable); a != b && kind == "" {
			kind, detail = "body", firstDifference(a, b)
		}
	}
	return kind, detail
}

// A comparison that masked too much would pass any mock.
func TestComparisonSeesSmallDifferences(t *testing.T) {
	const answer = `{"fields":{},"flattened_errors":[{"entity_id":"00000000-0000-4000-8000-000000000001","entity_tags":["a"],` +
		`"entity":{"port":-1,"created_at":5},"errors":[{"field":"port","message":"invalid key: x"}]}]}`
	for _, c := range []struct {
		from, to              string
		sameVerdict, sameBody bool
	}{
		{"invalid key: x", "invalid key: y", true, true},
		{`"fields":{}`, `"fields":[]`, true, false},
		{`"port":-1`, `"port":-2`, true, false},
		{`"created_at":5`, `"created_at":6`, true, false},
		{`"field":"port"`, `"field":"host"`, false, false},
		{`["a"]`, `["b"]`, false, false},
		{"0001", "0002", false, false},
	} {
		a, b := response{Body: answer}, response{Body: body(strings.Replace(answer, c.from, c.to, 1))}
		if (verdict(a) == verdict(b)) != c.sameVerdict || (exact(a, nil) == exact(b, nil)) != c.sameBody {
			t.Errorf("%s for %s: want the same verdict %v, the same body %v", c.to, c.from, c.sameVerdict, c.sameBody)
		}
	}
}
