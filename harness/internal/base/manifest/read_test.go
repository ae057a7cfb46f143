package manifest

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reconform/reconform/harness/internal/base/testtree"
)

func TestReadFileDropsNothing(t *testing.T) {
	const a, b = `{"apiVersion": "v1", "kind": "A"}`, `{"apiVersion": "v1", "kind": "B"}`
	for text, want := range map[string]string{
		"kind: A\r---\rkind: B": "A:1 B:3",
		a + b:                   "A:1 B:1",
		"\ufeff" + a + "\r\n\r\n" + b + "\r\n# end":                           "A:1 B:3",
		a + "\n---\n" + b + "\n" + a:                                          "A:1 B:3 A:4",
		"kind: A\n...\nkind: B\n...\n":                                        "A:1 B:3",
		`{"kind": "A", "text": "\ud83d\ude00"}`:                               "A:1",
		"kind: List\nitems:\n- " + a + "\n- kind: List\n  items: [" + b + "]": "A:3 B:5",
		"kind: List\nitems: []\n---\nkind: List":                              "",
		"kind: AllowList\nmetadata: {name: a}\nitems: [x]":                    "AllowList:1",
		a + "\n{\"kind\": \"B\",\n\"a\": [}":                                  "f.yaml:2: invalid YAML",
		"  kind: A\nspec: {}":                                                 "f.yaml:1: more follows this object",
		"kind: A\nspec: {}\nkind: B":                                          "f.yaml:3: the object has a second kind",
		"kind: List\nitems: {}":                                               "f.yaml:2: items must be a list",
	} {
		dir := testtree.Write(t, testtree.Files{"f.yaml": text})
		objects, err := ReadFile(filepath.Join(dir, "f.yaml"))
		var places []string
		for _, o := range objects {
			places = append(places, fmt.Sprintf("%s:%d", o.GetKind(), o.Line))
		}
		got := strings.Join(places, " ")
		isRight := err == nil && got == want
		if strings.HasPrefix(want, "f.yaml") {
			isRight = strings.Contains(fmt.Sprint(err), want)
		}
		if !isRight {
			t.Errorf("%q gave %q and %v, want %q", text, got, err, want)
		}
	}
}
