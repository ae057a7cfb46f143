package controlplane

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// Download fills the cache from the official envtest release, unless it is
// filled already. An empty index means the official list of releases.
func Download(ctx context.Context, index string, progress io.Writer) (string, error) {
	return cached(ctx, progress, func(ctx context.Context, dir, scratch string, progress io.Writer) error {
		fmt.Fprintf(progress, "Downloading the envtest release of Kubernetes 1.%s.\n", minor)
		// envtest downloads and checks a release only as part of starting it,
		// which also shows that the programs run here.
		env := envtest.Environment{
			DownloadBinaryAssets:         true,
			DownloadBinaryAssetsVersion:  "1." + minor,
			DownloadBinaryAssetsIndexURL: index,
			BinaryAssetsDirectory:        filepath.Join(scratch, "download"),
			UseExistingCluster:           new(false),
			ControlPlaneStartTimeout:     startTimeout,
		}
		configure(env.ControlPlane.GetAPIServer())
		if _, err := env.Start(); err != nil {
			return fmt.Errorf("downloading the control plane: %w", err)
		}
		if err := env.Stop(); err != nil {
			return err
		}
		for _, program := range []string{env.ControlPlane.APIServer.Path, env.ControlPlane.Etcd.Path, env.ControlPlane.KubectlPath} {
			if err := os.Rename(program, filepath.Join(dir, filepath.Base(program))); err != nil {
				return err
			}
		}
		return ctx.Err()
	})
}
