package value

import (
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
)

// maxAliasBytes bounds the text that a document's aliases may repeat.
const maxAliasBytes = 16 << 20

// DecodeYAML returns the first document of text, or nil if there is none. Plain scalars
// follow YAML 1.1, as Kong's do: yes and off are booleans, and 010 is eight.
func DecodeYAML(text string) (Value, error) {
	// The parser builds its whole tree before a budget could stop it, so count first.
	if nodes := strings.Count(text, ",") + strings.Count(text, "- ") + strings.Count(text, "\n") +
		strings.Count(text, "[") + strings.Count(text, "{"); nodes > MaxValues/2 {
		return nil, ErrTooLarge
	}
	var first Value
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for d := new(yamlDecoder); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return first, nil
		} else if err != nil {
			return nil, positioned(err)
		}
		v, err := d.node(document.Content[0], 0)
		if err != nil {
			return nil, err
		}
		if first == nil {
			first = v
		}
	}
}

// positioned rewrites the parser's error as Kong's "line:column: problem".
// The parser tells no column, and no line when it is the first.
func positioned(err error) error {
	line, problem := "1", strings.TrimPrefix(err.Error(), "yaml: ")
	if rest, ok := strings.CutPrefix(problem, "line "); ok {
		line, problem, _ = strings.Cut(rest, ": ")
	}
	return fmt.Errorf("%s:1: %s", line, problem)
}

type yamlDecoder struct {
	budget
	aliases, aliasBytes int
}

func (d *yamlDecoder) node(n *yaml.Node, depth int) (Value, error) {
	if n.Kind == yaml.AliasNode {
		d.aliases++
		defer func() { d.aliases-- }()
		n = n.Alias
	}
	if err := d.spend(n.Kind != yaml.ScalarNode, depth); err != nil {
		return nil, err
	}
	if d.aliases > 0 {
		if d.aliasBytes += len(n.Value); d.aliasBytes > maxAliasBytes {
			return nil, ErrTooLarge
		}
	}
	if n.Kind == yaml.ScalarNode {
		return scalar(n)
	}
	t := &Table{}
	for _, child := range n.Content {
		v, err := d.node(child, depth+1)
		if err != nil {
			return nil, err
		}
		t.List = append(t.List, v)
	}
	if n.Kind == yaml.SequenceNode {
		return t, nil
	}
	pairs := t.List
	t.List = nil
	for i := 0; i < len(pairs); i += 2 {
		key, v := pairs[i], pairs[i+1]
		if key != String("<<") {
			t.Set(Text(key), v)
		} else if !merge(t, v) {
			at := n.Content[i+1]
			return nil, fmt.Errorf("%d:%d: invalid '<<' merge event: %s", at.Line, at.Column, Text(v))
		}
	}
	return t, nil
}

// merge gives t the members that it lacks from a mapping or a list of mappings.
func merge(t *Table, from Value) bool {
	source, ok := from.(*Table)
	for key, v := range source.All() {
		if t.Get(key) == nil {
			t.Set(key, v)
		}
	}
	for _, item := range source.Items() {
		ok = ok && merge(t, item)
	}
	return ok
}

func scalar(n *yaml.Node) (Value, error) {
	if n.Style == 0 {
		return plain(n.Value), nil
	}
	if n.Style&yaml.TaggedStyle == 0 || n.Tag == "!!str" {
		return String(n.Value), nil
	}
	v := plain(n.Value)
	_, isNumber := v.(Number)
	_, isBool := v.(Bool)
	switch {
	case n.Tag == "!!null":
		return Null{}, nil
	case n.Tag == "!!bool" && !isBool, (n.Tag == "!!int" || n.Tag == "!!float") && !isNumber:
		return nil, fmt.Errorf("%d:%d: invalid 'tag:yaml.org,2002:%s' value: '%s'", n.Line, n.Column, n.Tag[2:], n.Value)
	}
	return v, nil
}

var numberForms = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[+-]?(?:0([0-7_]*[0-7][0-7_]*)|(_*[0-9][0-9_]*|0x_*[0-9a-fA-F][0-9a-fA-F_]*)|0b_*([01][01_]+)|([0-9]+:[0-9][:0-9]*(?:\.[0-9]+)?))$`)
})

func plain(s string) Value {
	switch s {
	case "", "~", "null", "Null", "NULL":
		return Null{}
	case "true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON":
		return Bool(true)
	case "false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF":
		return Bool(false)
	case ".nan", ".NaN", ".NAN":
		return Number(math.NaN())
	case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF":
		return Number(math.Inf(1))
	case "-.inf", "-.Inf", "-.INF":
		return Number(math.Inf(-1))
	}
	if !strings.ContainsRune("0123456789+-._", rune(s[0])) {
		return String(s)
	}
	bare := strings.ReplaceAll(s, "_", "")
	form := numberForms().FindStringSubmatch(s)
	if form == nil || form[2] != "" {
		if n, ok := ParseNumber(bare); ok && (form != nil || strings.ContainsAny(s, ".eE")) {
			return n
		}
		return String(s)
	}
	base, digits := 60.0, strings.FieldsFunc(form[4], func(r rune) bool { return r == ':' })
	if form[1] != "" {
		base, digits = 8, strings.Split(strings.ReplaceAll(form[1], "_", ""), "")
	} else if form[3] != "" {
		base, digits = 2, strings.Split(strings.ReplaceAll(form[3], "_", ""), "")
	}
	var n float64
	for _, digit := range digits {
		f, _ := strconv.ParseFloat(digit, 64) // The pattern admits only digits.
		n = n*base + f
	}
	if s[0] == '-' {
		n = -n
	}
	return Number(n)
}

// EncodeYAML writes t as GET /config does.
func EncodeYAML(t *Table) (string, error) {
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	err := errors.Join(encoder.Encode(yamlNode(t)), encoder.Close())
	return out.String(), err
}

func yamlNode(v Value) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Value: "~"}
	switch v := v.(type) {
	case String:
		n.Value = strings.ToValidUTF8(string(v), "\uFFFD")
		if plain(n.Value) != String(n.Value) {
			n.Style = yaml.SingleQuotedStyle
		}
	case Bool, Number:
		n.Value = string(AppendJSON(nil, v))
	case *Table:
		n = &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range v.List {
			n.Content = append(n.Content, yamlNode(item))
		}
		for key, member := range v.All() {
			n.Kind = yaml.MappingNode
			n.Content = append(n.Content, yamlNode(String(key)), yamlNode(member))
		}
	}
	return n
}
