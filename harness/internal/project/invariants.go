package project

import (
	"errors"
	"fmt"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/base/yamlfile"
	"github.com/reconform/reconform/harness/internal/sandbox/invariant"
)

// Invariant is a rule of the user's that `reconform check` holds every instance of a kind to.
type Invariant struct {
	Name string `yaml:"name"`
	Kind string `yaml:"kind"`
	// Always is a CEL expression over instance and children.
	Always string `yaml:"always"`
}

// Invariants returns those of the subject file, compiled.
func (p *Project) Invariants() []invariant.Rule { return p.File.rules }

func (f *File) compileInvariants(source *yamlfile.Source) {
	taken := map[string]bool{}
	for i, given := range f.Invariants {
		at, text := fieldpath.Of("invariants").Index(i), strings.TrimSpace(given.Always)
		source.Need(given.Name != "", at.Key("name"), "is required")
		source.Need(given.Kind != "", at.Key("kind"), "is required")
		source.Need(!taken[given.Name], at.Key("name"), fmt.Sprintf("an earlier invariant is also named %q", given.Name))
		taken[given.Name] = given.Name != ""
		rule, err := invariant.Compile(given.Name, given.Kind, text)
		switch {
		case source.HasTag(at.Key("always")):
			// YAML drops a tag, which can leave a valid expression with the opposite meaning.
			err = errors.New("an expression that begins with ! must be quoted")
		case text == "":
			err = errors.New("is required")
		}
		source.Need(err == nil, at.Key("always"), fmt.Sprint(err))
		rule.Place = source.Place(at)
		f.rules = append(f.rules, rule)
	}
}
