package yamlfile_test

import (
	"testing"

	"github.com/reconform/reconform/harness/internal/base/yamlfile"
)

func TestAppendKeepsAllOtherText(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"no text":                   {"", "list:\n- a&b\n"},
		"only a comment":            {"# c", "# c\nlist:\n- a&b\n"},
		"no such key":               {"k: v\n# c\n\n", "k: v\n# c\nlist:\n- a&b\n\n"},
		"empty documents":           {"---\n---\nk: v\n...\n---\n", "---\n---\nk: v\nlist:\n- a&b\n...\n---\n"},
		"an indented document":      {"  k: v", "  k: v\n  list:\n  - a&b\n"},
		"a block scalar at the end": {"j: v\n# c\nk: |\n  v", "j: v\nlist:\n- a&b\n# c\nk: |\n  v"},
		"a list":                    {"list:\n  - x # c\n\n# on k\nk: v\n", "list:\n  - x # c\n  - a&b\n\n# on k\nk: v\n"},
		"a comment within an item":  {"list:\n- x\n  # on x\n# end\n", "list:\n- x\n  # on x\n- a&b\n# end\n"},
		"an anchor":                 {"list: &l\n  # c\n  - x", "list: &l\n  # c\n  - x\n  - a&b\n"},
		"no value":                  {"list: # was: []\nk: v\n", "list: # was: []\n- a&b\nk: v\n"},
		"no value at the end":       {"list:", "list:\n- a&b\n"},
		"an empty list":             {"list: [ ] # was: null\n", "list: # was: null\n- a&b\n"},
		"a null":                    {"list: NULL\n", "list:\n- a&b\n"},
		"brackets on two lines":     {"list: [ # c\n  ]\n", "list: [\"a&b\" # c\n  ]\n"},
		"a flow list":               {"list: [x] # c\n", "list: [\"a&b\", x] # c\n"},
		"a flow document":           {"{k: é}", `{"list": ["a&b"], k: é}`},
		"an empty flow list":        {"{k: é, list: []}", `{k: é, list: ["a&b"]}`},
		"a null in JSON":            {`{"list": null}`, `{"list": ["a&b"]}`},
		"a BOM and CRLF":            {"\ufefflist: []\r\n", "\ufefflist:\r\n- a&b\r\n"},
		"mixed line breaks":         {"k: v\nlist:\r\n- x\r\n", "k: v\nlist:\r\n- x\r\n- a&b\n"},
		"CR alone":                  {"j: v\rk: v\rlist: []\r", "j: v\rk: v\rlist:\r- a&b\r"},
		"UTF-16":                    {"\xff\xfek\x00:\x00 \x00v\x00\n\x00", "\ufeffk: v\nlist:\n- a&b\n"},
	} {
		source, err := yamlfile.Parse([]byte(c.text), name, new(map[string]any))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := yamlfile.Append(source, "list", []string{"a&b"}); err != nil || string(got) != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
}
