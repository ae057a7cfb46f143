package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/reconform/reconform/fakes/cluster"
	"github.com/reconform/reconform/harness/internal/cli/clusterflags"
	"github.com/reconform/reconform/harness/internal/cluster/controlplane"
)

type clusterFlags struct{ cluster clusterflags.Flags }

func (f *clusterFlags) addClusterFlags(flags *pflag.FlagSet) { f.cluster.Add(flags) }
func (f *clusterFlags) chooseCluster(o *cluster.Options)     { f.cluster.Apply(o) }

// chooseControlPlane makes all that a command starts use one control plane.
func chooseControlPlane(cmd *cobra.Command, args []string) {
	project, _ := cmd.Flags().GetString("project") // Not every command has it.
	if len(args) > 0 && (cmd.Name() == "check" || cmd.Name() == "init") {
		project = args[0]
	}
	cmd.SetContext(controlplane.Choose(cmd.Context(), controlplane.Choice{Version: clusterflags.Version(cmd.Flags()), Project: project}))
}
