package controlplane

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"

	"github.com/reconform/reconform/harness/internal/base/proc"
)

func TestControlPlane(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "control plane")
}

var assets string

var _ = BeforeSuite(func(ctx SpecContext) {
	var err error
	assets, err = Provide(ctx, os.Stderr)
	Expect(err).NotTo(HaveOccurred())
})

func useEmptyCache() {
	GinkgoT().Setenv("HOME", GinkgoT().TempDir())
	GinkgoT().Setenv("XDG_CACHE_HOME", GinkgoT().TempDir())
	GinkgoT().Setenv("XDG_DATA_HOME", GinkgoT().TempDir())
	GinkgoT().Setenv("KUBEBUILDER_ASSETS", "")
	GinkgoT().Chdir(GinkgoT().TempDir())
}

func fillWithStubs(_ context.Context, dir, _ string, _ io.Writer) error {
	return errors.Join(os.WriteFile(filepath.Join(dir, "etcd"), nil, 0o755), os.WriteFile(filepath.Join(dir, "kube-apiserver"), nil, 0o755))
}

var _ = Describe("the cache", func() {
	BeforeEach(useEmptyCache)

	It("is filled once by first runs that start together", func(ctx SpecContext) {
		var fills atomic.Int32
		var group errgroup.Group
		for range 4 {
			group.Go(func() error {
				entry, err := cached(ctx, built, io.Discard, func(ctx context.Context, dir, scratch string, w io.Writer) error {
					fills.Add(1)
					return fillWithStubs(ctx, dir, scratch, w)
				})
				return errors.Join(err, check(entry.dir))
			})
		}
		Expect(group.Wait()).To(Succeed())
		Expect(fills.Load()).To(BeEquivalentTo(1))
	})

	It("keeps nothing of a first run that was cut short", func(ctx SpecContext) {
		_, err := cached(ctx, built, io.Discard, func(ctx context.Context, dir, scratch string, w io.Writer) error {
			return errors.Join(fillWithStubs(ctx, dir, scratch, w), context.Canceled)
		})
		Expect(err).To(MatchError(context.Canceled))

		GinkgoT().Setenv("PATH", "")
		_, err = Provide(ctx, io.Discard)
		Expect(err).To(MatchError(And(ContainSubstring("no Go toolchain"), ContainSubstring("setup --download"))))
	})

	It("is not used in place of a KUBEBUILDER_ASSETS that is wrong", func(ctx SpecContext) {
		GinkgoT().Setenv("KUBEBUILDER_ASSETS", GinkgoT().TempDir())
		_, err := Provide(ctx, io.Discard)
		Expect(err).To(MatchError(And(ContainSubstring("KUBEBUILDER_ASSETS"), ContainSubstring("kube-apiserver"))))
	})
})

var _ = It("reports an apiserver that crashes with its own last lines", func(ctx SpecContext) {
	dir := GinkgoT().TempDir()
	Expect(os.Symlink(filepath.Join(assets, "etcd"), filepath.Join(dir, "etcd"))).To(Succeed())
	Expect(os.WriteFile(filepath.Join(dir, "kube-apiserver"), []byte("#!/bin/sh\necho 'Error: out of luck' >&2\nexit 1\n"), 0o755)).To(Succeed())
	workspace, err := proc.NewWorkspace()
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(workspace.Close)

	_, err = Start(ctx, workspace, Options{Assets: dir}, func(error) {})
	Expect(err).To(MatchError(And(ContainSubstring("kube-apiserver did not start"), ContainSubstring("Error: out of luck"))))
})
