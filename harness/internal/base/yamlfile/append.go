package yamlfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
)

var (
	documentMarker = regexp.MustCompile(`^(---|\.\.\.)(\s|$)`)
	hasNoContent   = regexp.MustCompile(`^\s*(#|$)`)
	emptyValue     = regexp.MustCompile(`:\s+(\[\s*\]|null|~)`)
)

// Append returns the file's text, as UTF-8, with items added to the list under a top-level key. It adds the key if need be.
// All other text stays, which the library's own writer cannot promise. The caller reads the result back before it trusts it.
func Append[T any](s Source, key string, items []T) ([]byte, error) {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), s.text) // The library has decoded it before.
	e := editor{lines: strings.Split(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n")}
	block, blockErr := yaml.Marshal(items)
	flow, flowErr := json.Marshal(items)
	if err := errors.Join(blockErr, flowErr); err != nil {
		return nil, err
	}
	switch line, list := Locate(s.root, fieldpath.Of(key)); {
	case s.root == nil:
		e.insert(e.after(0, len(e.lines), true), 0, key+":\n"+string(block))
	case list == nil && s.root.Style == yaml.FlowStyle:
		e.insertAt(s.root.Line, s.root.Column, fmt.Sprintf("%q: %s%s", key, flow, strings.Repeat(", ", min(1, len(s.root.Content)))))
	case list == nil:
		e.insert(e.after(s.root.Line, e.endOfDocument(s.root.Line), true), s.root.Column-1, key+":\n"+string(block))
	case len(list.Content) == 0 && s.root.Style != yaml.FlowStyle:
		e.lines[line-1] = emptyValue.ReplaceAllString(e.lines[line-1], ":")
		e.insert(line, s.root.Column-1, string(block))
	case list.Style == yaml.FlowStyle:
		// The library does not say where a list in brackets ends, so the items go to its start.
		e.insertAt(list.Line, list.Column, string(flow[1:len(flow)-1])+strings.Repeat(", ", min(1, len(list.Content))))
	default:
		end := e.endOfDocument(line)
		for _, node := range s.root.Content {
			if node.Line > line && node != list {
				end = min(end, node.Line-1)
			}
		}
		e.insert(e.after(line, end, false), list.Column-1, string(block))
	}
	edited := strings.Join(e.lines, "\n")
	if bytes.Contains(text, []byte("\r\n")) {
		edited = strings.ReplaceAll(edited, "\n", "\r\n")
	}
	if len(text) != len(s.text) {
		edited = "\ufeff" + edited
	}
	return []byte(edited), nil
}

// editor counts lines as the library does, from 1.
type editor struct{ lines []string }

// endOfDocument returns the last line of the document that has a line.
func (e *editor) endOfDocument(line int) int {
	if i := slices.IndexFunc(e.lines[line:], documentMarker.MatchString); i >= 0 {
		return line + i
	}
	return len(e.lines)
}

// after returns the last line between two that has content, or a comment if that counts.
func (e *editor) after(first, last int, withComments bool) int {
	for last > first && hasNoContent.MatchString(e.lines[last-1]) && (!withComments || strings.TrimSpace(e.lines[last-1]) == "") {
		last--
	}
	return last
}

func (e *editor) insert(after, indent int, text string) {
	var lines []string
	for line := range strings.SplitSeq(strings.TrimSuffix(text, "\n"), "\n") {
		lines = append(lines, strings.Repeat(" ", indent)+line)
	}
	if after == len(e.lines) {
		lines = append(lines, "")
	}
	e.lines = slices.Insert(e.lines, after, lines...)
}

// insertAt puts text after the character at a place.
func (e *editor) insertAt(line, column int, text string) {
	characters := []rune(e.lines[line-1])
	column = min(column, len(characters))
	e.lines[line-1] = string(characters[:column]) + text + string(characters[column:])
}
