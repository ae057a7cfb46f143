// Package difference classifies and words the ways in which an operator's objects differ from those of a fresh create.
package difference

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/observe/snapshot"
)

var listIndex = regexp.MustCompile(`\[[^\]]*\]`)

// WithoutIndexes makes a path stand for every item of its lists.
func WithoutIndexes(path string) string { return listIndex.ReplaceAllString(path, "") }

// Field cuts a path down to the field that an operator's code would set as a whole, such as a container's resources.
func Field(path string) string {
	names, keep := strings.Split(WithoutIndexes(path), "."), 2
	if i := slices.Index(names, "template"); i >= 0 {
		keep = i + 3
	}
	if i := slices.IndexFunc(names, func(name string) bool { return name == "containers" || name == "initContainers" }); i >= 0 {
		keep = i + 2
	}
	if strings.HasSuffix(strings.ToLower(names[0]), "data") && names[0] != "metadata" {
		keep = 1
	}
	return strings.Join(names[:min(len(names), keep)], ".")
}

// Wording words the differences that one action has led to.
type Wording struct {
	// After names the action, as in "after the update".
	After string
	// Kinds has the kind of each resource.
	Kinds map[string]string
}

func (w Wording) kindOf(d snapshot.Difference) string {
	return cmp.Or(w.Kinds[d.Key.Kind], d.Key.Kind)
}

// Cause is the same for differences that are one finding.
func (w Wording) Cause(d snapshot.Difference) string {
	what := map[snapshot.Type]string{snapshot.Missing: "missing", snapshot.Extra: "stays", snapshot.Number: "number"}[d.Type]
	return w.kindOf(d) + " " + cmp.Or(what, Field(d.Path))
}

// Summary names the kind and the field.
func (w Wording) Summary(d snapshot.Difference) string {
	switch kind := w.kindOf(d); {
	case d.Type == snapshot.Missing:
		return fmt.Sprintf("a %s is missing %s", kind, w.After)
	case d.Type != snapshot.Field:
		return fmt.Sprintf("a %s is left %s, which creating it that way does not make", kind, w.After)
	case d.Want == snapshot.Absent:
		return fmt.Sprintf("something stays in %s of the %s %s", Field(d.Path), kind, w.After)
	default:
		return fmt.Sprintf("%s of the %s is not brought up to date %s", Field(d.Path), kind, w.After)
	}
}

// Detail names the object, and gives both values.
func (w Wording) Detail(d snapshot.Difference) string {
	object := strings.TrimSpace(w.kindOf(d) + " " + path.Base("/"+d.Key.Name))
	switch d.Type {
	case snapshot.Missing:
		return fmt.Sprintf("%s: absent %s, there when created that way", object, w.After)
	case snapshot.Extra:
		return fmt.Sprintf("%s: there %s, absent when created that way", object, w.After)
	case snapshot.Number:
		return fmt.Sprintf("%s: %s %s, %s when created that way", w.kindOf(d), d.Got, w.After, d.Want)
	}
	return fmt.Sprintf("%s, %s: %.200s %s, %.200s when created that way", object, d.Path, d.Got, w.After, d.Want)
}

// immutable matches, by resource, the fields that the apiserver does not let anyone change. Claims are also kept on purpose when their Pods go.
var immutable = map[string]*regexp.Regexp{
	"persistentvolumeclaims":                 regexp.MustCompile(``),
	"statefulsets.apps":                      regexp.MustCompile(`^spec\.(volumeClaimTemplates|serviceName|selector|podManagementPolicy)\b`),
	"deployments.apps":                       regexp.MustCompile(`^spec\.selector\b`),
	"daemonsets.apps":                        regexp.MustCompile(`^spec\.selector\b`),
	"jobs.batch":                             regexp.MustCompile(`^spec\.(template|selector|completions|completionMode)\b`),
	"pods":                                   regexp.MustCompile(`^spec\.`),
	"secrets":                                regexp.MustCompile(`^type$`),
	"services":                               regexp.MustCompile(`^spec\.(ipFamilies|loadBalancerClass)\b`),
	"rolebindings.rbac.authorization.k8s.io": regexp.MustCompile(`^roleRef\b`),
	"clusterrolebindings.rbac.authorization.k8s.io": regexp.MustCompile(`^roleRef\b`),
}

// IsFixed reports whether an operator could mend a difference only by making the object again.
func IsFixed(d snapshot.Difference) bool {
	fields := immutable[d.Key.Kind]
	return fields != nil && fields.MatchString(d.Path)
}
