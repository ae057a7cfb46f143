package samples_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/reconform/reconform/harness/internal/base/testtree"
	"github.com/reconform/reconform/harness/internal/project/samples"
)

const (
	badIndent = "apiVersion: example.com/v1\nkind: Widget\nspec:\n  size: 1\n    color: red\n"
	invariant = "apiVersion: reconform.test/v1alpha1\nkind: Invariant\nmetadata: {name: i}\n"
	fence     = "```"
)

// enter makes a project the working directory. A text that begins with "-> " is the target of a symbolic link.
func enter(t *testing.T, files testtree.Files) {
	t.Helper()
	t.Chdir(testtree.Write(t, files))
	for path, text := range files {
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			if err := errors.Join(os.Remove(path), os.Symlink(target, path)); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func summary(found samples.Found) (lines []string) {
	for _, s := range found.Samples {
		lines = append(lines, fmt.Sprintf("%s:%d %v +%d", s.File, s.Line, s.Object.Object["spec"], len(s.Companions)))
	}
	return lines
}

func TestEveryWayToKeepASampleIsRead(t *testing.T) {
	const file = "config/samples/w.yaml"
	for name, c := range map[string]struct {
		files testtree.Files
		want  []string
	}{
		"a List": {
			testtree.Files{file: "apiVersion: v1\nkind: List\nitems:\n- " + widget(1) + "- {apiVersion: v1, kind: Secret}\n- " + widget(2)},
			[]string{file + ":4 map[size:1] +1", file + ":6 map[size:2] +1"},
		},
		"the list that an apiserver returns": {
			testtree.Files{file: "apiVersion: example.com/v1\nkind: WidgetList\nitems:\n- spec: {size: 1}\n"}, []string{file + ":4 map[size:1] +0"},
		},
		"JSON objects":  {testtree.Files{file: widget(1) + "\n" + widget(2)}, []string{file + ":1 map[size:1] +0", file + ":3 map[size:2] +0"}},
		"a linked file": {testtree.Files{file: "-> ../../.kept/w.txt", ".kept/w.txt": widget(1)}, []string{file + ":1 map[size:1] +0"}},
		"a linked folder with loops": {
			testtree.Files{"config/samples": "-> ../.a", ".a/w.yaml": widget(1), ".a/up": "-> ..", ".a/b": "-> ../.b", ".b/a": "-> ../.a"},
			[]string{file + ":1 map[size:1] +0"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			enter(t, c.files)
			results := map[string]samples.Found{"found": samples.Find(".", crds)}
			for _, path := range []string{file, filepath.Dir(file)} {
				var err error
				if results[path], err = samples.Read([]string{path}, crds); err != nil {
					t.Errorf("%s: %v", path, err)
				}
			}
			for how, found := range results {
				if diff := cmp.Diff(c.want, summary(found)); diff != "" || found.Problems != nil {
					t.Errorf("%s: %v\n%s", how, found.Problems, diff)
				}
			}
		})
	}
}

func TestAnUnusableSampleIsNamed(t *testing.T) {
	const file = "config/samples/w.yaml"
	for text, want := range map[string]string{
		badIndent: ":5: invalid YAML: mapping values are not allowed",
		"# old\nkind: Widget\napiVersion: example.com/v0\n": ":3: Widget is not served in version v0, only in v1",
		"apiVersion: example.com/v1\nkind: Wigdet\n":        `:2: no CRD defines the kind "Wigdet"`,
		"apiVersion: exmaple.com/v1\nkind: Widget\n":        `:1: the apiVersion is "exmaple.com/v1", and Widget is in the group example.com`,
		"kind: Widget\n":                   `:1: the apiVersion is "", and Widget is in the group example.com`,
		"-> gone.yaml":                     ":1: cannot be read: no such file",
		"\xff\xfea\x00":                    ":1: is not UTF-8",
		widget(1) + "---\n" + invariant:    ":3: Invariant is a harness object",
		"kind: List\nitems:\n- a\n- [b]\n": ":3: expected an object",
	} {
		t.Run(want, func(t *testing.T) {
			enter(t, testtree.Files{file: text})
			if found := samples.Find(".", crds); !strings.Contains(fmt.Sprint(found.Problems), file+want) {
				t.Errorf("the search gave %v", found.Problems)
			}
			for _, path := range []string{file, filepath.Dir(file)} {
				if _, err := samples.Read([]string{path}, crds); err == nil || !strings.Contains(err.Error(), file+want) {
					t.Errorf("%s gave %v", path, err)
				}
			}
		})
	}
}

func TestOnlyWhatIsMeantAsASampleGetsAWarning(t *testing.T) {
	enter(t, testtree.Files{
		"examples/broken.yaml":              badIndent,
		"docs/use.md":                       "# Use\n" + fence + "yaml\n" + badIndent + fence + "\n",
		"README.md":                         fence + "\n$ kubectl get example.com/v1: a: b\n" + fence + "\n" + fence + "\n" + badIndent + "  ...\n" + fence + "\n",
		"examples/chart/files/w.yaml":       "apiVersion: example.com/v1\nkind: Widget\nspec:\n  {{- toYaml .Values.spec | nindent 2 }}\n",
		"examples/other.yaml":               "labels:\n  example.com/app: a\n b: c\n",
		"test/a/00-create.yaml":             invariant + "---\n" + widget(1),
		"config/samples/kustomization.yaml": "resources: [w.yaml]\n",
	})
	found := samples.Find(".", crds)
	var got []string
	for _, problem := range found.Problems {
		got = append(got, fmt.Sprintf("%s:%d", problem.File, problem.Line))
	}
	want := []string{"examples/broken.yaml:5", "docs/use.md:7", "test/a/00-create.yaml:5 map[size:1] +0"}
	if diff := cmp.Diff(want, append(got, summary(found)...)); diff != "" {
		t.Error(diff)
	}
}

func TestWhatIsNamedIsUsedOrRefused(t *testing.T) {
	enter(t, testtree.Files{
		"secrets/s.yaml": secret, "both/s.yaml": secret, "both/w.yaml": widget(1),
		"both/marked.yaml": strings.Replace(widget(1), `"name": "w"`, `"name": "w", "annotations": {"paused": "true"}`, 1),
	})
	for path, want := range map[string]string{
		"secrets": "secrets has no object of the operator's kinds", "secrets/s.yaml": "s.yaml has no object of the operator's kinds", "gone": "no such file",
	} {
		if _, err := samples.Read([]string{path}, crds); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", path, err, want)
		}
	}
	found, err := samples.Read([]string{"both"}, crds)
	if err != nil || len(found.Samples) != 2 || !strings.Contains(fmt.Sprint(found.Problems), "both/s.yaml:1: Secret s is not used") {
		t.Errorf("got %q, %v, %v", summary(found), found.Problems, err)
	}
}
