package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/reconform/reconform/harness/internal/controlplane"
)

func newSetupCommand() *cobra.Command {
	var download bool
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Provide the control plane, and print its directory",
		Long: `Provide kube-apiserver, etcd and kubectl, and print their directory.

KUBEBUILDER_ASSETS is used if it is set. Otherwise they come from the user's cache,
into which they are built, once, with the Go toolchain. Every command that needs
them does this by itself.`,
		Example: `  export KUBEBUILDER_ASSETS=$(reconform setup)
  reconform setup --download`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			var dir string
			if download {
				dir, err = controlplane.Download(cmd.Context(), "", cmd.ErrOrStderr())
			} else {
				dir, err = controlplane.Provide(cmd.Context(), cmd.ErrOrStderr())
			}
			if err == nil {
				fmt.Fprintln(cmd.OutOrStdout(), dir)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&download, "download", false, "fill the cache from the official envtest release, in place of building")
	return cmd
}
