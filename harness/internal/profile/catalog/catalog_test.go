package catalog

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func tree(t *testing.T, files map[string]string) string {
	t.Helper()
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, fsys); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestADirectoryAtAnyLevel(t *testing.T) {
	root := tree(t, map[string]string{"a/one/00-assert.yaml": "", "a/two/00-assert.yaml": "", "b/three/00-assert.yaml": "", "notes/x.md": "", ".git/x/00-a.yaml": ""})
	for dir, want := range map[string][]string{".": {"a/one", "a/two", "b/three"}, "a": {"a/one", "a/two"}, "a/two": {"a/two"}} {
		c, err := Load(filepath.Join(root, dir), nil)
		var got []string
		for _, p := range c {
			for _, s := range p.Scenarios {
				got = append(got, s.ID())
			}
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v; want %v", dir, got, err, want)
		}
	}
}

func TestExtending(t *testing.T) {
	base, err := Load(tree(t, map[string]string{
		"kong/profile.yaml": "install: [crd.yaml]\nrequirements: {K-1: text}", "kong/crd.yaml": "", "kong/s/00-a.yaml": "",
	}), nil)
	if err != nil {
		t.Fatal(err)
	}
	c, err := Load(tree(t, map[string]string{
		"kong/s/00-a.yaml":  "",
		"mine/profile.yaml": "extends: kong", "mine/s/scenario.yaml": "requirements: [K-1]",
	}), base)
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range c {
		if !slices.Equal(p.Install, base[0].Install) || !slices.Contains(p.Lineage, "kong") {
			t.Errorf("%s has %v from %v", p.Name, p.Install, p.Lineage)
		}
	}
}

func TestMistakes(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"holds no scenarios":                           {"README.md": ""},
		"scenario.yaml:1: level: must be":              {"p/s/scenario.yaml": "level: basic"},
		`scenario.yaml:2: unknown field "feature"`:     {"p/s/scenario.yaml": "level: core\nfeature: [x]"},
		"requirements[0]: A-2 is not among":            {"p/profile.yaml": "requirements: {A-1: x}", "p/s/scenario.yaml": "requirements: [A-2]"},
		"profile.yaml:1: install[0]: ":                 {"p/profile.yaml": "install: [gone.yaml]"},
		`profile.yaml:1: extends: unknown profile`:     {"p/profile.yaml": "extends: q"},
		"workspaces[0]: needs needsKcp":                {"p/s/scenario.yaml": "workspaces: [second]"},
		"workspaces[1]: the name provider is taken":    {"p/s/scenario.yaml": "needsKcp: x\nworkspaces: [second, provider]"},
		"needsStandIn: cannot go with":                 {"p/s/scenario.yaml": "needsKcp: x\nneedsStandIn: x"},
		"extends itself":                               {"p/profile.yaml": "extends: q", "q/profile.yaml": "extends: p"},
		"clusters[0].name: must be lower-case letters": {"p/profile.yaml": "clusters: [{name: ../x}]"},
	} {
		if _, err := Load(tree(t, files), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
