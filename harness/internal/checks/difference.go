package checks

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/probe"
	"github.com/reconform/reconform/harness/internal/snapshot"
	"github.com/reconform/reconform/reports"
)

// maxDetails is how many differences a problem shows.
const maxDetails = 5

var listIndex = regexp.MustCompile(`\[[^\]]*\]`)

// fieldOf cuts a path down to the field that an operator's code would set as a whole, such as a container's resources.
func fieldOf(path string) string {
	names, keep := strings.Split(listIndex.ReplaceAllString(path, ""), "."), 2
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

// nameOf reads as "Service demo".
func nameOf(o snapshot.Object) string { return o.Content.GetKind() + " " + o.Name }

// comparison words the differences between what some action has led to and a fresh create.
type comparison struct {
	// after names the action, as in "after the update".
	after   string
	fresh   probe.Fresh
	reached probe.Outcome
}

func (c comparison) kindOf(d snapshot.Difference) string {
	return cmp.Or(c.reached.Kinds[d.Key.Kind], c.fresh[0].Kinds[d.Key.Kind], d.Key.Kind)
}

func (c comparison) cause(d snapshot.Difference) string {
	what := map[snapshot.Type]string{snapshot.Missing: "missing", snapshot.Extra: "stays", snapshot.Number: "number"}[d.Type]
	return c.kindOf(d) + " " + cmp.Or(what, fieldOf(d.Path))
}

func (c comparison) summary(d snapshot.Difference) string {
	switch kind := c.kindOf(d); {
	case d.Type == snapshot.Missing:
		return fmt.Sprintf("a %s is missing %s", kind, c.after)
	case d.Type != snapshot.Field:
		return fmt.Sprintf("a %s is left %s, which creating it that way does not make", kind, c.after)
	case d.Want == snapshot.Absent:
		return fmt.Sprintf("something stays in %s of the %s %s", fieldOf(d.Path), kind, c.after)
	default:
		return fmt.Sprintf("%s of the %s is not brought up to date %s", fieldOf(d.Path), kind, c.after)
	}
}

func (c comparison) detail(d snapshot.Difference) string {
	object := strings.TrimSpace(c.kindOf(d) + " " + path.Base("/"+d.Key.Name))
	switch d.Type {
	case snapshot.Missing:
		return fmt.Sprintf("%s: absent %s, there when created that way", object, c.after)
	case snapshot.Extra:
		return fmt.Sprintf("%s: there %s, absent when created that way", object, c.after)
	case snapshot.Number:
		return fmt.Sprintf("%s: %s %s, %s when created that way", c.kindOf(d), d.Got, c.after, d.Want)
	}
	return fmt.Sprintf("%s, %s: %.200s %s, %.200s when created that way", object, d.Path, d.Got, c.after, d.Want)
}

// problems makes one of all the differences, led by the gravest. A fresh create that has stopped short gives nothing to compare with.
func (c comparison) problems(differences []snapshot.Difference) []Problem {
	hasMore := slices.ContainsFunc(differences, func(d snapshot.Difference) bool {
		return d.Type == snapshot.Extra && d.Key.Kind != "persistentvolumeclaims" || d.Type == snapshot.Number
	})
	if len(differences) == 0 || hasMore && (c.fresh[0].InTrouble() || c.fresh[0].Children == 0) {
		return nil
	}
	// What Kubernetes does not let an operator change comes last.
	slices.SortStableFunc(differences, func(a, b snapshot.Difference) int { return rank(isFixed(a)) - rank(isFixed(b)) })
	first := differences[0]
	problem := Problem{Cause: c.cause(first), Summary: c.summary(first)}
	if isFixed(first) {
		problem.Level = reports.Advice
	}
	for i, d := range differences {
		if cause := c.cause(d); cause != problem.Cause && !slices.Contains(problem.Also, cause) {
			problem.Also = append(problem.Also, cause)
		}
		if i < maxDetails {
			problem.Details = append(problem.Details, c.detail(d))
		}
	}
	return []Problem{problem}
}

func rank(later bool) int {
	if later {
		return 1
	}
	return 0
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

func isFixed(d snapshot.Difference) bool {
	fields := immutable[d.Key.Kind]
	return fields != nil && fields.MatchString(d.Path)
}
