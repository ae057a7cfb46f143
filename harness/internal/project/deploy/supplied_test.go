package deploy

import (
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/reconform/reconform/harness/internal/base/testtree"
	"github.com/reconform/reconform/harness/internal/project"
)

func TestAnInstallOfWhichNothingIsServed(t *testing.T) {
	f := newFixture(t)
	dir := testtree.Write(t, testtree.Files{"route.yaml": "{apiVersion: example.com/v1, kind: Route, metadata: {name: a}}"})
	err := f.start(f.load(manifests, "", project.Options{Install: []string{dir}}))
	f.Expect(err).To(MatchError(MatchRegexp("route.yaml:1: .* nothing serves Route in example.com/v1")))
}

func TestFilesReplaceAVolume(t *testing.T) {
	f := newFixture(t)
	dir := testtree.Write(t, testtree.Files{"unpacked/a": "supplied", "s.yaml": "project: {namespace: supplied, files: {/unpacked: unpacked}}"})
	f.Expect(f.start(f.load(manifests, "", project.Options{File: filepath.Join(dir, "s.yaml")}))).To(Succeed())
	f.Expect(f.ask("/file?/unpacked/a")).To(Equal("supplied"))
}

func TestACRDMayComeLate(t *testing.T) {
	f := newFixture(t)
	const line = "if kind is a CRD, it should be installed before calling Start"
	f.Expect(f.start(f.load(manifests, "", project.Options{Args: []string{"--say-once=" + line}}))).To(Succeed())
}

func TestAStatusThatDoesNotFitIsRefused(t *testing.T) {
	f := newFixture(t)
	f.Expect(f.start(f.load(manifests, "", project.Options{}))).To(Succeed())
	deployments := shared.Main().Direct.Resource(appsv1.SchemeGroupVersion.WithResource("deployments")).Namespace(f.Namespace)
	for status, want := range map[string]bool{`{"collisionCount": 1}`: false, `{"colisionCount": 1}`: true, `{"replicas": "a"}`: true} {
		err := setStatus(t.Context(), deployments, "op", []byte(`{"status": `+status+`}`))
		f.Expect(isRefusal(err)).To(Equal(want), "%s gave %v", status, err)
	}
}
