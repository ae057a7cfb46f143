package controlplane

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// place makes a directory that looks like a control plane.
func place(path ...string) string {
	GinkgoHelper()
	dir := filepath.Join(path...)
	Expect(os.MkdirAll(dir, 0o755)).To(Succeed())
	Expect(fillWithStubs(context.Background(), dir, "", io.Discard)).To(Succeed())
	return dir
}

var _ = Describe("a control plane that is already there", func() {
	var project, store, cache string
	var said strings.Builder
	provide := func(ctx context.Context, version string) (string, error) {
		said.Reset()
		c := Choice{Project: project}
		if version != "" {
			c.Version = mustParse(version)
		}
		return Provide(Choose(ctx, c), &said)
	}

	BeforeEach(func() {
		useEmptyCache()
		GinkgoT().Setenv("PATH", "") // No build can start.
		project = GinkgoT().TempDir()
		var err error
		store, err = envtest.SetupEnvtestDefaultBinaryAssetsDirectory()
		Expect(err).NotTo(HaveOccurred())
		cache, err = cacheDir()
		Expect(err).NotTo(HaveOccurred())
	})

	It("comes from the first place that has one, which is named", func(ctx SpecContext) {
		dir := place(store, "1.36.0"+platform)
		Expect(provide(ctx, "")).To(Equal(dir))
		Expect(said.String()).To(Equal("Control plane: Kubernetes 1.36.0 in setup-envtest's store (" + dir + ")\n"))

		dir = place(project, "bin/k8s", "1.35.0"+platform)
		Expect(provide(ctx, "")).To(Equal(dir))
		Expect(said.String()).To(ContainSubstring("1.35.0 in the project's bin/k8s"))

		dir = place(cache, "controlplane-v1.34.0")
		Expect(provide(ctx, "")).To(Equal(dir))
		Expect(said.String()).To(ContainSubstring("1.34.0 in reconform's cache"))

		dir = place(GinkgoT().TempDir())
		GinkgoT().Setenv("KUBEBUILDER_ASSETS", dir)
		Expect(provide(ctx, "")).To(Equal(dir))
		Expect(said.String()).To(ContainSubstring("KUBEBUILDER_ASSETS"))
	})

	It("is the newest that is whole and for this platform", func(ctx SpecContext) {
		place(store, "1.34.9"+platform)
		place(store, "1.36.0-plan9-mips")
		Expect(os.Remove(filepath.Join(place(store, "1.35.0"+platform), "etcd"))).To(Succeed())
		newest := place(store, "1.34.10"+platform)
		Expect(provide(ctx, "")).To(Equal(newest))
	})

	It("is found from a package within the project's module", func(ctx SpecContext) {
		dir := place(project, "bin/k8s", "1.35.0"+platform)
		Expect(os.WriteFile(filepath.Join(project, "go.mod"), nil, 0o644)).To(Succeed())
		GinkgoT().Chdir(place(project, "internal/controller"))
		Expect(Provide(ctx, io.Discard)).To(Equal(dir))
	})

	It("is taken only on request if it is old", func(ctx SpecContext) {
		old := place(store, "1.24.2"+platform)
		_, err := provide(ctx, "")
		Expect(err).To(MatchError(ContainSubstring("no Go toolchain")))
		Expect(said.String()).To(ContainSubstring("add --kubernetes 1.24.2"))
		Expect(provide(ctx, "1.24")).To(Equal(old))
	})

	It("has the version that is asked for, even if KUBEBUILDER_ASSETS has another", func(ctx SpecContext) {
		named, stored := place(GinkgoT().TempDir()), place(store, "1.33.1"+platform)
		Expect(os.WriteFile(filepath.Join(named, "kube-apiserver"), []byte("#!/bin/sh\necho Kubernetes v1.34.3+vendor\n"), 0o755)).To(Succeed())
		GinkgoT().Setenv("KUBEBUILDER_ASSETS", named)
		Expect(provide(ctx, "1.34")).To(Equal(named))
		Expect(provide(ctx, "v1.33.1")).To(Equal(stored))

		_, err := provide(ctx, "1.3")
		Expect(err).To(MatchError(And(ContainSubstring("setup --download --kubernetes 1.3`"), ContainSubstring(named), ContainSubstring(stored))))
	})

	It("stays the same for a whole run, and is named once", func(specCtx SpecContext) {
		ctx := Choose(specCtx, Choice{})
		first := place(store, "1.34.0"+platform)
		Expect(Provide(ctx, io.Discard)).To(Equal(first))
		place(store, "1.35.0"+platform)
		said.Reset()
		Expect(Provide(ctx, &said)).To(Equal(first))
		Expect(said.String()).To(BeEmpty())
	})
})
