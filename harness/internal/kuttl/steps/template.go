package steps

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"text/template"
	tree "text/template/parse"

	"github.com/Masterminds/sprig/v3"

	"github.com/reconform/reconform/harness/internal/base/manifest"
)

// templateValues is what kuttl gives a template.
type templateValues struct {
	Namespace string
	Vars      map[string]any
}

var templateError = regexp.MustCompile(`(?s)^template: step:(\d+)(?::\d+)?: (?:executing "step" )?(.*)`)

func readTemplate(path string, o Options) ([]manifest.Object, error) {
	text, err := manifest.ReadText(path)
	if err != nil {
		return nil, err
	}
	invalid := func(err error) error {
		line, message := 1, err.Error()
		if m := templateError.FindStringSubmatch(message); m != nil {
			line, _ = strconv.Atoi(m[1])
			message = m[2]
		}
		return manifest.ErrorAt(path, line, "template: %s", message)
	}
	tmpl, err := template.New("step").Funcs(sprig.FuncMap()).Parse(string(text))
	if err != nil {
		return nil, invalid(err)
	}
	// kuttl copies the values through JSON, which turns every number into a float.
	var values templateValues
	encoded, err := json.Marshal(templateValues{Namespace: o.Namespace, Vars: o.Vars})
	if err == nil {
		err = json.Unmarshal(encoded, &values)
	}
	if err != nil {
		return nil, invalid(err)
	}
	out := &rendering{template: text, literals: map[*byte]int{}, line: 1}
	for _, t := range tmpl.Templates() {
		out.counted, out.countedLines = 0, 0
		out.index(t.Root)
	}
	if err := tmpl.Execute(out, values); err != nil {
		return nil, invalid(err)
	}
	return manifest.ParseDocuments(path, out.text, out.source)
}

// rendering collects a template's output and the template line behind each of its lines.
// text/template hands literal text to Write without copying it, so the address tells which literal it is.
type rendering struct {
	template              []byte
	counted, countedLines int           // how far index has counted the template's lines
	literals              map[*byte]int // the line on which each literal begins

	text    []byte
	line    int   // the template line being rendered
	origins []int // by output line
	placed  bool  // the current output line has its origin
}

func (r *rendering) index(list *tree.ListNode) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		var branch *tree.BranchNode
		switch n := node.(type) {
		case *tree.TextNode:
			r.countedLines += bytes.Count(r.template[r.counted:n.Pos], []byte("\n"))
			r.counted = int(n.Pos)
			if len(n.Text) > 0 {
				r.literals[&n.Text[0]] = r.countedLines + 1
			}
		case *tree.IfNode:
			branch = &n.BranchNode
		case *tree.RangeNode:
			branch = &n.BranchNode
		case *tree.WithNode:
			branch = &n.BranchNode
		}
		if branch != nil {
			r.index(branch.List)
			r.index(branch.ElseList)
		}
	}
}

func (r *rendering) Write(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	if len(r.text)+len(p) > manifest.MaxBytes {
		return 0, fmt.Errorf("renders to more than the limit of %d MiB", manifest.MaxBytes>>20)
	}
	line, literal := r.literals[&p[0]]
	if literal {
		r.line = line
	}
	for _, b := range p {
		if !r.placed && b != ' ' {
			r.origins, r.placed = append(r.origins, r.line), true
		}
		if b == '\n' {
			r.placed = false
			if literal {
				r.line++
			}
		}
	}
	r.text = append(r.text, p...)
	return len(p), nil
}

func (r *rendering) source(line int) int {
	if line > len(r.origins) {
		return r.line
	}
	return r.origins[line-1]
}
