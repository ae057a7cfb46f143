package deploy

import (
	"context"
	"errors"
	"fmt"
	"regexp"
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
		s := supplementFor(ctx, in.Project, failure)
		if s.Objects == nil || given[s.Warning] {
			return err
		}
		given[s.Warning] = true
		r.Process.Kill()
		fmt.Fprintln(r.Log, "warning:", s.Warning)
		if err := r.installer().Install(ctx, s.Objects); err != nil {
			return errors.Join(failure, err)
		}
	}
}

func supplementFor(ctx context.Context, p *project.Project, failure *StartError) project.Supplement {
	if strings.Contains(failure.Cause, `cannot list resource "namespaces" in API group "" at the cluster scope`) {
		return p.NamespaceAccess()
	}
	if m := unservedKind.FindStringSubmatch(failure.Cause); m != nil {
		return p.BorrowCRDs(ctx, schema.FromAPIVersionAndKind(m[2], m[1]))
	}
	if m := unservedVersion.FindStringSubmatch(failure.Cause); m != nil {
		return p.BorrowCRDs(ctx, schema.FromAPIVersionAndKind(m[1], ""))
	}
	return project.Supplement{}
}
