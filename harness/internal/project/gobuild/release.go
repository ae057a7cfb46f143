package gobuild

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// releaseFiles configure GoReleaser and ko, whose builds have the same fields.
var releaseFiles = []string{".goreleaser.yaml", ".goreleaser.yml", "goreleaser.yaml", "goreleaser.yml", ".ko.yaml"}

// template matches from the first action of a value to its last, since the text between two may be conditional.
var template = regexp.MustCompile(`\{\{[^=]*\}\}`)

// words is a string or a list of them.
type words []string

func (w *words) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*w = words{node.Value}
		return nil
	}
	return node.Decode((*[]string)(w))
}

type releaseBuild struct {
	Dir, Main, Binary         string
	LDFlags, Flags, Tags, Env words
}

// Unreadable says what is wrong with those settings of GoReleaser and ko in dir that Find has to do without.
func Unreadable(dir string) (problems error) {
	for _, name := range releaseFiles {
		_, err := releaseBuilds(dir, name)
		problems = errors.Join(problems, err)
	}
	return problems
}

// releaseBuilds lists the builds of one of the releaseFiles. One that does not exist has none.
func releaseBuilds(dir, name string) (builds []Target, _ error) {
	var file struct {
		Builds         []releaseBuild
		Env            words
		DefaultEnv     words `yaml:"defaultEnv"`
		DefaultFlags   words `yaml:"defaultFlags"`
		DefaultLDFlags words `yaml:"defaultLdflags"`
	}
	text, err := os.ReadFile(filepath.Join(dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err = cmp.Or(err, yaml.Unmarshal(text, &file)); err != nil {
		return nil, fmt.Errorf("%s is not used: %w", name, err)
	}
	if file.Builds == nil && name == ".ko.yaml" {
		file.Builds = []releaseBuild{{Main: "./..."}}
	}
	known := func(w, fallback words) string {
		return template.ReplaceAllString(cmp.Or(strings.Join(w, " "), strings.Join(fallback, " ")), unknown)
	}
	for _, b := range file.Builds {
		args := append(strings.Fields(known(b.Flags, file.DefaultFlags)), "-o", b.Binary, "-ldflags", known(b.LDFlags, file.DefaultLDFlags))
		if b.Tags != nil {
			args = append(args, "-tags", known(words{strings.Join(b.Tags, ",")}, nil))
		}
		t := parseBuild(append(args, path.Join(".", b.Dir, b.Main)))
		t.Source, t.Env = name, buildSettings(known(slices.Concat(file.DefaultEnv, file.Env, b.Env), nil), nil)
		builds = append(builds, t)
	}
	return builds, nil
}
