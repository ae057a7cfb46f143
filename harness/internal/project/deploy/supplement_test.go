package deploy

import (
	"os"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/reconform/reconform/harness/internal/base/testtree"
	"github.com/reconform/reconform/harness/internal/project"
)

// loadWith is load for a project that has further files.
func (f *fixture) loadWith(files testtree.Files, args ...string) *project.Project {
	p := f.load(manifests, "", project.Options{Args: args})
	f.Expect(os.CopyFS(p.Dir, os.DirFS(testtree.Write(f.t, files)))).To(Succeed())
	return p
}

func TestCRDsAreBorrowedFromAModule(t *testing.T) {
	files := testtree.Files{
		"go.mod":         "module op\nrequire example.com/other v1.0.0\nreplace example.com/other => ./other\n",
		"main.go":        "package main\n\nimport _ \"example.com/other\"\n",
		"other/go.mod":   "module example.com/other\n",
		"other/types.go": "package other\n",
		"other/crd/a.yaml": `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
			metadata: {name: loans.borrowed.example.com}, spec: {group: borrowed.example.com, scope: Cluster, names: {kind: Loan, plural: loans},
			versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`,
	}
	f := newFixture(t)
	const needs = `--needs=/apis/borrowed.example.com/v1 no matches for kind "Loan" in version "borrowed.example.com/v1"`
	f.Expect(f.start(f.loadWith(files, needs))).To(Succeed())
	f.Expect(f.log.String()).To(ContainSubstring("so it gets 1 CRD from crd of the module example.com/other"))
}

func TestACRDIsMadeUp(t *testing.T) {
	f := newFixture(t)
	const needs = `--needs=/apis/absent.example.com/v1 no matches for kind "Policy" in version "absent.example.com/v1"`
	f.Expect(f.start(f.loadWith(nil, needs))).To(Succeed())
	f.Expect(f.log.String()).To(ContainSubstring("Policy of absent.example.com/v1, so it gets a made-up CRD"))
}

func TestOLMGrantsNamespaces(t *testing.T) {
	bundle := func(ownNamespace string) testtree.Files {
		return testtree.Files{"bundle/manifests/op.clusterserviceversion.yaml": `{apiVersion: operators.coreos.com/v1alpha1,
			kind: ClusterServiceVersion, metadata: {name: op},
			spec: {installModes: [{type: AllNamespaces, supported: true}, {type: OwnNamespace, supported: ` + ownNamespace + `}]}}`}
	}
	f := newFixture(t)
	const needs = `--needs=/api/v1/namespaces cannot list resource "namespaces" in API group "" at the cluster scope`
	f.Expect(f.start(f.loadWith(bundle("true"), needs))).To(MatchError(ContainSubstring("cannot list")))
	f.Expect(f.start(f.loadWith(bundle("false"), needs))).To(Succeed())
	f.Expect(f.log.String()).To(ContainSubstring("warning: the operator's roles do not let it list Namespaces"))
}
