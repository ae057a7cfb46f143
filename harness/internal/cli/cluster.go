package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/reconform/reconform/fakes/cluster"
	"github.com/reconform/reconform/harness/internal/cluster/controlplane"
)

// clusterFlags say what stands in for a cluster's controllers. The zero value leaves a command's defaults alone.
type clusterFlags struct {
	controllers controllers
	features    features
}

// addClusterFlags defines --kubernetes, --cluster and --cluster-features.
func (f *clusterFlags) addClusterFlags(flags *pflag.FlagSet) {
	addVersionFlag(flags)
	flags.Var(&f.controllers, "cluster",
		"the `controllers`: fake (the default), or real for kube-controller-manager and kube-scheduler from KUBEBUILDER_ASSETS or the PATH")
	f.addFeaturesFlag(flags)
}

// addFeaturesFlag defines --cluster-features alone.
func (f *clusterFlags) addFeaturesFlag(flags *pflag.FlagSet) {
	flags.Var(&f.features, "cluster-features",
		"a `list` of parts of the cluster to add, or after a minus sign to remove: all, none, or any of "+cluster.AllFeatures.String())
}

// chooseCluster changes options that hold the command's defaults.
func (f *clusterFlags) chooseCluster(o *cluster.Options) {
	o.RealControllers = f.controllers == "real"
	o.Features, _ = o.Features.With(string(f.features)) // Set has checked the list.
}

// addVersionFlag defines --kubernetes alone.
func addVersionFlag(flags *pflag.FlagSet) {
	flags.Var(new(controlplane.Version), "kubernetes",
		"the `version` of the control plane, such as 1.34 or 1.34.3 (default: the first that is found; see reconform setup --help)")
}

// chosenVersion returns what --kubernetes says. It is the zero Version for a command without that flag.
func chosenVersion(flags *pflag.FlagSet) controlplane.Version {
	if flag := flags.Lookup("kubernetes"); flag != nil {
		return *flag.Value.(*controlplane.Version)
	}
	return controlplane.Version{}
}

// chooseControlPlane makes all that a command starts use one control plane.
func chooseControlPlane(cmd *cobra.Command, args []string) {
	project, _ := cmd.Flags().GetString("project") // Not every command has it.
	if len(args) > 0 && (cmd.Name() == "check" || cmd.Name() == "init") {
		project = args[0]
	}
	cmd.SetContext(controlplane.Choose(cmd.Context(), controlplane.Choice{Version: chosenVersion(cmd.Flags()), Project: project}))
}

func addNoFakesFlag(flags *pflag.FlagSet, names *[]string) {
	flags.StringSliceVar(names, "no-fakes", nil, "cluster fakes to switch off: gc, namespaces, serviceaccounts, workloads")
}

// switchOffFakes applies the names of --no-fakes.
func switchOffFakes(o *cluster.Options, names []string) error {
	switches := map[string]*bool{
		"gc": &o.NoGarbageCollection, "namespaces": &o.NoNamespaceDeletion,
		"serviceaccounts": &o.NoServiceAccounts, "workloads": &o.NoWorkloads,
	}
	for _, name := range names {
		if switches[name] == nil {
			return fmt.Errorf("--no-fakes: %q is not one of gc, namespaces, serviceaccounts and workloads", name)
		}
		*switches[name] = true
	}
	return nil
}

// These values can be printed, since the command that repeats a finding spells out the flags of its run.
type (
	controllers string
	features    string
)

func (c *controllers) String() string { return string(*c) }
func (*controllers) Type() string     { return "string" }

func (c *controllers) Set(value string) error {
	if value != "real" && value != "fake" {
		return errors.New("it must be fake or real")
	}
	*c = controllers(value)
	return nil
}

func (f *features) String() string { return strings.TrimPrefix(string(*f), ",") }
func (*features) Type() string     { return "string" }

func (f *features) Set(list string) error {
	*f += features("," + list)
	_, err := cluster.AllFeatures.With(list)
	return err
}
