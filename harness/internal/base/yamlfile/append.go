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
	emptyValue     = regexp.MustCompile(`^(\[[ \t]*\]|null|Null|NULL|~)`)
)

// Append returns the file's text, as UTF-8, with items added to the list under a top-level key. It adds the key if need be.
// All other text stays, which the library's own writer cannot promise. The caller reads the result back before it trusts it.
func Append[T any](s Source, key string, items []T) ([]byte, error) {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), s.text) // The library has decoded it before.
	e := editor{lines: lineBreak.Split(string(text), -1), breaks: append(lineBreak.FindAllString(string(text), -1), "")}
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	block, err := yaml.Marshal(items)
	if err := errors.Join(err, encoder.Encode(items)); err != nil {
		return nil, err
	}
	flow := strings.TrimSpace(encoded.String())
	switch line, list := Locate(s.root, fieldpath.Of(key)); {
	case s.root == nil:
		e.insert(e.after(0, len(e.lines), 0), 0, key+":\n"+string(block))
	case list == nil && s.root.Style == yaml.FlowStyle:
		e.insertFirst(s.root, fmt.Sprintf("%q: %s", key, flow))
	case list == nil:
		e.insert(e.placeForKey(s.root), s.root.Content[0].Column-1, key+":\n"+string(block))
	case s.root.Style == yaml.FlowStyle && list.Kind == yaml.ScalarNode:
		e.replaceEmpty(list, " "+flow)
	case len(list.Content) == 0 && s.root.Style != yaml.FlowStyle && (e.replaceEmpty(list, "") || list.Kind == yaml.ScalarNode):
		e.insert(line, s.root.Content[0].Column-1, string(block))
	case list.Style == yaml.FlowStyle:
		e.insertFirst(list, flow[1:len(flow)-1])
	default:
		end := e.endOfDocument(line)
		for _, node := range s.root.Content {
			if node.Line > line && node != list {
				end = min(end, node.Line-1)
			}
		}
		// The list's own column would be that of its anchor, if it has one.
		first := slices.IndexFunc(e.lines[line:], func(text string) bool { return !hasNoContent.MatchString(text) })
		indent := indentOf(e.lines[line+first])
		e.insert(e.after(line, end, indent+1), indent, string(block))
	}
	var edited []byte
	if len(text) != len(s.text) {
		edited = []byte("\ufeff")
	}
	for i, line := range e.lines {
		edited = append(edited, line+e.breaks[i]...)
	}
	return edited, nil
}

// editor counts lines as the library does, from 1. Each line keeps the break that it had, and the last has none.
type editor struct{ lines, breaks []string }

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// endOfDocument returns the last line of the document that has a line.
func (e *editor) endOfDocument(line int) int {
	if i := slices.IndexFunc(e.lines[line:], documentMarker.MatchString); i >= 0 {
		return line + i
	}
	return len(e.lines)
}

// after returns the last line between two that has content, or a comment with at least some indent.
func (e *editor) after(first, last, commentIndent int) int {
	for ; last > first; last-- {
		line := e.lines[last-1]
		if !hasNoContent.MatchString(line) || strings.TrimSpace(line) != "" && indentOf(line) >= commentIndent {
			break
		}
	}
	return last
}

// placeForKey is the document's end, unless a block scalar ends the file without a line break. Adding one would change its value.
func (e *editor) placeForKey(root *yaml.Node) int {
	end, last := e.after(root.Line, e.endOfDocument(root.Line), 0), root
	for len(last.Content) > 0 {
		last = last.Content[len(last.Content)-1]
	}
	if end == len(e.lines) && last.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		key := root.Content[len(root.Content)-2]
		return e.after(0, key.Line-1, key.Column)
	}
	return end
}

func (e *editor) insert(after, indent int, text string) {
	newline := "\n"
	if strings.HasPrefix(e.breaks[0], "\r") {
		newline = e.breaks[0]
	}
	if after == len(e.lines) {
		e.breaks[after-1] = newline
		e.lines, e.breaks = append(e.lines, ""), append(e.breaks, "")
	}
	for line := range strings.SplitSeq(strings.TrimSuffix(text, "\n"), "\n") {
		e.lines, e.breaks = slices.Insert(e.lines, after, strings.Repeat(" ", indent)+line), slices.Insert(e.breaks, after, newline)
		after++
	}
}

// cut splits a line before the character at a column.
func (e *editor) cut(line, column int) (before, after string) {
	characters := []rune(e.lines[line-1])
	at := min(column-1, len(characters))
	return string(characters[:at]), string(characters[at:])
}

// insertFirst adds to a list or a map in brackets. The library says where that begins, but not where it ends.
func (e *editor) insertFirst(into *yaml.Node, text string) {
	if len(into.Content) > 0 {
		text += ", "
	}
	before, after := e.cut(into.Line, into.Column+1)
	e.lines[into.Line-1] = before + text + after
}

// replaceEmpty replaces a null or a pair of brackets, with the spaces before it. It reports whether the value was written so.
func (e *editor) replaceEmpty(value *yaml.Node, text string) bool {
	if value.Line > len(e.lines) {
		return false
	}
	before, after := e.cut(value.Line, value.Column)
	empty := emptyValue.FindString(after)
	if empty != "" {
		e.lines[value.Line-1] = strings.TrimRight(before, " \t") + text + after[len(empty):]
	}
	return empty != ""
}
