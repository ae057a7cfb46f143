package reports

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"regexp"
	"strings"
)

var (
	//go:embed page/*.html
	pageTemplates embed.FS
	//go:embed page/style.css
	pageCSS string
	//go:embed page/page.js
	pageJS string
)

func writeHTML(w io.Writer, r *Report) error {
	t, err := template.New("index.html").Funcs(template.FuncMap{
		"text":      Printable,
		"join":      strings.Join,
		"plural":    plural,
		"highlight": highlight,
	}).ParseFS(pageTemplates, "page/*.html")
	if err != nil {
		return err
	}
	// A browser hashes what it has parsed, and a checkout may have added CRs.
	style, script := strings.ReplaceAll(pageCSS, "\r", ""), strings.ReplaceAll(pageJS, "\r", "")
	p := newPage(r)
	p.Style, p.Script = template.CSS(style), template.JS(script)
	p.Policy = fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; style-src %s; script-src %s", hashSource(style), hashSource(script))
	return t.Execute(w, p)
}

func hashSource(s string) string {
	sum := sha256.Sum256([]byte(s))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// A span is part of a message, with the class that styles it.
type span struct{ Class, Text string }

var mismatch = regexp.MustCompile(`^(.+?:\d+): (.*?expected )(.+?)(, got )(.+)`)

// highlight picks out the values in each line that reads "file:line: what:
// expected this, got that", and gives their place once, above them.
func highlight(message string) []span {
	var spans []span
	place := ""
	for line := range strings.Lines(Printable(message)) {
		m := mismatch.FindStringSubmatch(line)
		if m == nil {
			spans, place = append(spans, span{Text: line}), ""
			continue
		}
		if m[1] != place {
			place = m[1]
			spans = append(spans, span{"place", place + "\n"})
		}
		spans = append(spans, span{Text: "  " + m[2]}, span{"expected", m[3]}, span{Text: m[4]}, span{"actual", m[5]}, span{Text: line[len(m[0]):]})
	}
	return spans
}
