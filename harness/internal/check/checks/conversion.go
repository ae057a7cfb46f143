package checks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/reconform/reconform/harness/internal/check/checks/difference"
	"github.com/reconform/reconform/harness/internal/check/checks/finding"
	"github.com/reconform/reconform/harness/internal/check/probe"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

var conversionCheck = Check{
	Name: "conversion", Aspects: []string{"all"},
	Requirement: "A round trip between served versions loses nothing.",
	judge: func(p *probe.Probe, _ string) []finding.Problem {
		versions := otherVersions(p)
		p.Need(len(versions) > 0, "only one version is served")
		for _, version := range versions {
			other := p.Instance
			other.Resource.Version = version
			before, converted := p.Get(p.Instance), p.Get(other)
			if !p.Need(before != nil && converted != nil, "the object does not exist") {
				return nil
			}
			p.Replace(converted)
			if problems := conversionLosses(before, p.Get(p.Instance), version); problems != nil {
				return problems
			}
		}
		return nil
	},
}

func otherVersions(p *probe.Probe) (versions []string) {
	var crd apiextensionsv1.CustomResourceDefinition
	if o := p.Get(tap.Ref{Resource: apiextensionsv1.SchemeGroupVersion.WithResource("customresourcedefinitions"), Name: p.Instance.Resource.GroupResource().String()}); o != nil {
		p.Fail(runtime.DefaultUnstructuredConverter.FromUnstructured(o.Object, &crd))
	}
	for _, v := range crd.Spec.Versions {
		if v.Served && v.Name != p.Instance.Resource.Version {
			versions = append(versions, v.Name)
		}
	}
	return versions
}

// conversionLosses passes over what is added, respelled or zero, as all of that means the same to the operator.
func conversionLosses(before, after *unstructured.Unstructured, version string) []finding.Problem {
	var problem finding.Problem
	for _, c := range trace.Compare(before, after) {
		if strings.HasPrefix(c.Path, "metadata.") || strings.HasPrefix(c.Path, "status.") || slices.Contains([]string{"", `""`, `"0"`, `"false"`}, c.From) || difference.SameAmount(c.From, c.To) {
			continue
		}
		if problem.Cause == "" {
			problem.Cause, problem.Summary = version+" "+EffectCause(c.Path), fmt.Sprintf("%s is lost on the way through %s", c.Path, version)
		}
		if len(problem.Details) < finding.MaxDetails {
			problem.Details = append(problem.Details, fmt.Sprintf("%s: %.200s, and %.200s after reading and writing the object as %s", c.Path, c.From, cmp.Or(c.To, snapshot.Absent), version))
		}
	}
	if problem.Cause == "" {
		return nil
	}
	return []finding.Problem{problem}
}
