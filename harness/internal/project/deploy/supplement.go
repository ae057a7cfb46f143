package deploy

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/harness/internal/project"
)

var (
	// These take apart what missingKind matches.
	unservedKind    = regexp.MustCompile(`no matches for kind "(\w+)" in versions? \[?"([^"]*)"`)
	unservedVersion = regexp.MustCompile(`(?:no matches for|list of server APIs:) ([\w.-]+/v\w+)`)
)

// awaitStart starts the operator for the first time, and returns when it is at work or says why it is not.
// If it fails for lack of something that the project can supplement, it gets that and another start.
func (r *Running) awaitStart(ctx context.Context, in *instance) error {
	given := map[string]bool{}
	for {
		err := r.tryStart(ctx, in)
		failure, isFailure := errors.AsType[*StartError](err)
		if !isFailure {
			return err
		}
		supplements := slices.DeleteFunc(supplementsFor(ctx, in.Project, failure), func(s project.Supplement) bool {
			isNew := s.Objects != nil && !given[s.Warning]
			given[s.Warning] = true
			return !isNew
		})
		if len(supplements) == 0 {
			return err
		}
		r.Process.Kill()
		for _, s := range supplements {
			fmt.Fprintln(r.Log, "warning:", s.Warning)
			if err := r.installer().Install(ctx, s.Objects); err != nil {
				return errors.Join(failure, err)
			}
		}
	}
}

func supplementsFor(ctx context.Context, p *project.Project, failure *StartError) (all []project.Supplement) {
	if strings.Contains(failure.Cause, `cannot list resource "namespaces" in API group "" at the cluster scope`) {
		return []project.Supplement{p.NamespaceAccess()}
	}
	var kinds []schema.GroupVersionKind
	for _, line := range slices.Concat([]string{failure.Cause}, failure.Log) {
		kind := unservedIn(strings.ReplaceAll(line, `\"`, `"`))
		// Other lines may be about kinds that the operator can do without.
		if !kind.Empty() && !slices.Contains(kinds, kind) && (line == failure.Cause || waitsForCRD(line)) {
			kinds, all = append(kinds, kind), append(all, p.CRDsFor(ctx, kind))
		}
	}
	return all
}

// unservedIn returns the kind, or only the group and version, of which a line says that it is not served.
func unservedIn(line string) schema.GroupVersionKind {
	if m := unservedKind.FindStringSubmatch(line); m != nil {
		return schema.FromAPIVersionAndKind(m[2], m[1])
	}
	if m := unservedVersion.FindStringSubmatch(line); m != nil {
		return schema.FromAPIVersionAndKind(m[1], "")
	}
	return schema.GroupVersionKind{}
}
