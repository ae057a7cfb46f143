package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/reconform/reconform/harness/internal/cluster/controlplane"
)

func newSetupCommand() *cobra.Command {
	var download bool
	var index string
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Provide the control plane, and print its directory",
		Long: `Provide kube-apiserver, etcd and kubectl, and print their directory. They come from the first
of KUBEBUILDER_ASSETS, reconform's cache, the project's bin/k8s and setup-envtest's store that has
them. Otherwise they are built, once, with the Go toolchain. Every command does this by itself.`,
		Example: `  export KUBEBUILDER_ASSETS=$(reconform setup)
  reconform setup --download --kubernetes 1.34`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			var dir string
			switch {
			case download:
				dir, err = controlplane.Download(cmd.Context(), index, chosenVersion(cmd.Flags()), cmd.ErrOrStderr())
			case index != "":
				err = errors.New("--index goes with --download")
			default:
				dir, err = controlplane.Provide(cmd.Context(), cmd.ErrOrStderr())
			}
			if err == nil {
				fmt.Fprintln(cmd.OutOrStdout(), dir)
			}
			return err
		},
	}
	addVersionFlag(cmd.Flags())
	cmd.Flags().BoolVar(&download, "download", false, "fill the cache from an official envtest release, by default the newest")
	cmd.Flags().StringVar(&index, "index", "", "the `URL` of a mirror of the list of envtest releases")
	return cmd
}
