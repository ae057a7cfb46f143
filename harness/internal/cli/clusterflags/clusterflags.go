// Package clusterflags has the flags that choose a cluster: its version, its controllers and its features.
package clusterflags

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/reconform/reconform/fakes/cluster"
	"github.com/reconform/reconform/harness/internal/cluster/controlplane"
)

// Flags say what stands in for a cluster's controllers. The zero value leaves a command's defaults alone.
type Flags struct {
	controllers controllers
	features    features
}

// Add defines --kubernetes, --cluster and --cluster-features.
func (f *Flags) Add(flags *pflag.FlagSet) {
	AddVersion(flags)
	flags.Var(&f.controllers, "cluster", "the `controllers`: fake (the default), or real for kube-controller-manager and kube-scheduler from KUBEBUILDER_ASSETS or the PATH")
	flags.Var(&f.features, "cluster-features", "a `list` of parts of the cluster to add, or after a minus sign to remove: all, none, or any of "+cluster.AllFeatures.String())
}

// Apply changes options that hold the command's defaults.
func (f *Flags) Apply(o *cluster.Options) {
	o.RealControllers = f.controllers == "real"
	o.Features, _ = o.Features.With(string(f.features)) // Set has checked the list.
}

// AddVersion defines --kubernetes alone.
func AddVersion(flags *pflag.FlagSet) {
	flags.Var(new(controlplane.Version), "kubernetes", "the `version` of the control plane, such as 1.34 or 1.34.3 (default: the first that is found; see reconform setup --help)")
}

// Version returns what --kubernetes says. It is the zero Version for a command without that flag.
func Version(flags *pflag.FlagSet) controlplane.Version {
	if flag := flags.Lookup("kubernetes"); flag != nil {
		return *flag.Value.(*controlplane.Version)
	}
	return controlplane.Version{}
}

// SwitchOff applies the names of --no-fakes.
func SwitchOff(o *cluster.Options, names []string) error {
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
