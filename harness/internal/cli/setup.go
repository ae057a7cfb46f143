package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/reconform/reconform/fakes/cluster"
	"github.com/reconform/reconform/harness/internal/cluster/controlplane"
	"github.com/reconform/reconform/harness/internal/cluster/wrapper"
)

type setupFlags struct {
	wrapperFlags
	download, fakes bool
	index           string
}

func newSetupCommand() *cobra.Command {
	var f setupFlags
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Provide the control plane, and print its directory",
		Long: `Provide kube-apiserver, etcd and kubectl, and print their directory. They come from the first
of KUBEBUILDER_ASSETS, reconform's cache, the project's bin/k8s and setup-envtest's store that has
them. Otherwise they are built, once, with the Go toolchain. Every command does this by itself.

With --fakes, the directory is for an envtest suite. Its kube-apiserver starts the real one with
the cluster fakes beside it, which collect garbage, delete namespaces and make Pods.`,
		Example: `  export KUBEBUILDER_ASSETS=$(reconform setup)
  reconform setup --download --kubernetes 1.34
  KUBEBUILDER_ASSETS=$(reconform setup --fakes) go test ./...`,
		Args: cobra.NoArgs,
		RunE: f.run,
	}
	addVersionFlag(cmd.Flags())
	cmd.Flags().BoolVar(&f.download, "download", false, "fill the cache from an official envtest release, by default the newest")
	cmd.Flags().StringVar(&f.index, "index", "", "the `URL` of a mirror of the list of envtest releases")
	cmd.Flags().BoolVar(&f.fakes, "fakes", false, "print a directory whose kube-apiserver also runs the cluster fakes")
	f.addWrapperFlags(cmd.Flags())
	cmd.AddCommand(newWrapperCommand())
	return cmd
}

func (f *setupFlags) run(cmd *cobra.Command, _ []string) error {
	switch _, err := f.options(); {
	case err != nil:
		return err
	case f.index != "" && !f.download:
		return errors.New("--index goes with --download")
	case !f.fakes && (cmd.Flags().Changed("cluster-features") || cmd.Flags().Changed("no-fakes")):
		return errors.New("--cluster-features and --no-fakes go with --fakes")
	}
	dir, err := f.provide(cmd)
	if err == nil && f.fakes {
		dir, err = f.wrap(cmd, dir)
	}
	if err == nil {
		fmt.Fprintln(cmd.OutOrStdout(), dir)
	}
	return err
}

func (f *setupFlags) provide(cmd *cobra.Command) (dir string, _ error) {
	if f.download {
		return controlplane.Download(cmd.Context(), f.index, chosenVersion(cmd.Flags()), cmd.ErrOrStderr())
	}
	return controlplane.Provide(cmd.Context(), cmd.ErrOrStderr())
}

// wrapperFlags choose the fakes of an envtest suite.
type wrapperFlags struct {
	clusterFlags
	noFakes []string
}

func (f *wrapperFlags) addWrapperFlags(flags *pflag.FlagSet) {
	f.addFeaturesFlag(flags)
	addNoFakesFlag(flags, &f.noFakes)
}

func (f *wrapperFlags) options() (o cluster.Options, _ error) {
	f.chooseCluster(&o)
	err := switchOffFakes(&o, f.noFakes)
	return o, err
}

// wrap returns a directory like assets, whose kube-apiserver is the command of newWrapperCommand.
func (f *wrapperFlags) wrap(cmd *cobra.Command, assets string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	command := []string{self, "setup", "apiserver", "--cluster-features=" + f.features.String(), "--no-fakes=" + strings.Join(f.noFakes, ",")}
	return controlplane.Wrap(cmd.Context(), assets, command, cmd.ErrOrStderr())
}

func newWrapperCommand() *cobra.Command {
	var f wrapperFlags
	cmd := &cobra.Command{
		Use:    "apiserver -- PROGRAM [ARG...]",
		Short:  "Run a kube-apiserver with the cluster fakes, for the directory of setup --fakes",
		Hidden: true,
		Args:   cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			fakes, err := f.options()
			if err != nil {
				return err
			}
			return wrapper.Run(cmd.Context(), wrapper.Options{Program: args[0], Args: args[1:], Fakes: fakes, Log: cmd.ErrOrStderr()})
		},
	}
	f.addWrapperFlags(cmd.Flags())
	return cmd
}
