package project

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/base/manifest"
)

// providerLabel marks the manifests of a Cluster API provider, all of which clusterctl passes through envsubst.
const providerLabel = "cluster.x-k8s.io/provider"

var (
	// placeholder matches ${NAME}, and ${NAME:=default} in its four spellings.
	placeholder = regexp.MustCompile(`\$\{(\w+)(:?[=-]([^{}]*))?\}`)
	// shellOption is what precedes a script, in which a placeholder is the shell's own.
	shellOption = regexp.MustCompile(`^-[a-z]*c$`)
)

// substitution fills in placeholders from the user's variables, or else with their defaults.
type substitution struct {
	given map[string]string
	// defaulted and unset collect the names for which no variable was given.
	defaulted, unset map[string]bool
}

// fillPlaceholders does what the project's installer would do with envsubst. In other projects than Cluster API
// providers it fills in only containers' arguments: elsewhere the text may be meant for a script or for the operator.
func (p *Project) fillPlaceholders() {
	s := substitution{given: p.File.Env, defaulted: map[string]bool{}, unset: map[string]bool{}}
	isProvider := slices.ContainsFunc(p.Manifests, func(o manifest.Object) bool { return o.GetLabels()[providerLabel] != "" })
	for _, o := range p.Manifests {
		if isProvider && !manifest.IsCRD(o) {
			s.fill(o.Object)
		} else if isWorkload(o) {
			s.fillArguments(o)
		}
	}
	if len(s.defaulted) > 0 {
		p.notef("these placeholders get their defaults, unless --env NAME=VALUE sets them: %s", names(s.defaulted))
	}
	if len(s.unset) > 0 {
		p.warnf("these placeholders have no default, and stay as they are unless --env NAME=VALUE sets them: %s", names(s.unset))
	}
}

func names(set map[string]bool) string { return strings.Join(slices.Sorted(maps.Keys(set)), ", ") }

func (s substitution) fillArguments(workload manifest.Object) {
	field, _, _ := unstructured.NestedFieldNoCopy(workload.Object, "spec", "template", "spec", "containers")
	containers, _ := field.([]any) // A workload of another shape is reported when it is read.
	for _, item := range containers {
		container, _ := item.(map[string]any)
		command, _ := container["command"].([]any)
		args, _ := container["args"].([]any)
		isScript := slices.ContainsFunc(slices.Concat(command, args), func(word any) bool {
			text, _ := word.(string)
			return shellOption.MatchString(text)
		})
		if !isScript {
			s.fill(command)
			s.fill(args)
		}
	}
}

// fill changes maps and lists in place, and returns the value.
func (s substitution) fill(value any) any {
	switch v := value.(type) {
	case string:
		return placeholder.ReplaceAllStringFunc(v, s.valueOf)
	case []any:
		for i := range v {
			v[i] = s.fill(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = s.fill(v[key])
		}
	}
	return value
}

func (s substitution) valueOf(text string) string {
	m := placeholder.FindStringSubmatch(text)
	name, hasDefault, fallback := m[1], m[2] != "", m[3]
	if value, isGiven := s.given[name]; isGiven {
		return value
	}
	if !hasDefault {
		s.unset[name] = true
		return text
	}
	s.defaulted[name] = true
	return strings.Trim(fallback, `"'`) // envsubst runs before the YAML is parsed, so the quotes are YAML's.
}
