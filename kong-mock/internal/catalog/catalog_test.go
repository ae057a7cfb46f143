package catalog

import (
	"strings"
	"testing"

	"github.com/reconform/reconform/kong-mock/internal/release"
	"github.com/reconform/reconform/kong-mock/internal/schema"
)

func catalogOf(t *testing.T, version string) *Catalog {
	r, err := release.Parse(version, "")
	if err != nil {
		t.Fatal(err)
	}
	return For(r)
}

// pathRecorder notes the paths for which a schema asks for code.
type pathRecorder struct {
	code
	t     *testing.T
	paths []string
}

func (r *pathRecorder) Rule(path string) schema.Rule {
	r.paths = append(r.paths, withoutConfig(path))
	return r.code.Rule(path)
}

func (r *pathRecorder) Expansion(path string) schema.Expansion {
	expand := r.code.Expansion(path)
	if expand == nil {
		r.t.Errorf("%s: no expansion of %s", r.Version, path)
	}
	return expand
}

// Schemas are parsed on demand, so a bad one would otherwise first panic under a user.
func TestEverySchemaParsesAndEveryRuleHasAField(t *testing.T) {
	var paths string
	for version, plugins := range map[string]int{"3.1": 37, "3.2": 37, "3.3": 37, "3.4": 37, "3.5": 37, "3.6": 43, "3.7": 43, "3.8": 44, "3.9": 45} {
		c := catalogOf(t, version)
		recorder := &pathRecorder{code: code{c}, t: t}
		for _, e := range append([]*Entity{{Name: "tags"}}, c.Entities...) {
			schema.Parse(c.Describe("entities/"+e.Name), e.Name, recorder)
		}
		for _, name := range c.Plugins() {
			schema.Parse(c.Describe("plugins/"+name), name, recorder)
		}
		if len(c.Plugins()) != plugins {
			t.Errorf("%s has %d plugins, want %d", version, len(c.Plugins()), plugins)
		}
		if version == "3.9" {
			paths = " " + strings.Join(recorder.paths, " ") + " "
		}
	}
	for path := range fieldRules() {
		if !strings.Contains(paths, strings.TrimPrefix(" "+path, " *")+" ") {
			t.Errorf("a rule is bound to %s, which no schema has", path)
		}
	}
}
