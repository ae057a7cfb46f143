package main

import (
	"errors"

	"github.com/spf13/pflag"

	"github.com/reconform/reconform/fakes/cluster"
)

// clusterFlags say what stands in for a cluster's controllers.
type clusterFlags struct {
	real     bool
	features string
}

func (f *clusterFlags) addClusterFlags(flags *pflag.FlagSet) {
	flags.Func("cluster", "the `controllers`: fake (the default), or real for kube-controller-manager and kube-scheduler from KUBEBUILDER_ASSETS or the PATH", func(value string) error {
		if f.real = value == "real"; !f.real && value != "fake" {
			return errors.New("it must be fake or real")
		}
		return nil
	})
	flags.Func("cluster-features", "a `list` of parts of the cluster to add, or after a minus sign to remove: all, none, or any of "+cluster.AllFeatures.String(), func(list string) error {
		f.features += "," + list
		_, err := cluster.AllFeatures.With(list)
		return err
	})
}

// chooseCluster applies the flags to options that hold the command's defaults.
func (f *clusterFlags) chooseCluster(o *cluster.Options) {
	o.RealControllers = f.real
	o.Features, _ = o.Features.With(f.features) // the flag has checked the list
}
