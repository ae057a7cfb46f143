package cluster_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/reconform/reconform/fakes/cluster"
)

func TestFeaturesWith(t *testing.T) {
	for list, want := range map[string]cluster.Features{
		"":                     cluster.Quota,
		"all":                  cluster.AllFeatures,
		"none":                 0,
		"none, node,root-ca":   cluster.Node | cluster.RootCA,
		"all,-load-balancers":  cluster.AllFeatures &^ cluster.LoadBalancers,
		"-quota,storage-class": cluster.DefaultStorageClass,
	} {
		if got, err := cluster.Quota.With(list); got != want || err != nil {
			t.Errorf("%q gives %v and %v, want %v", list, got, err, want)
		}
		if again, err := cluster.Features(0).With(want.String()); again != want || err != nil {
			t.Errorf("%q reads back as %v and %v", want, again, err)
		}
	}
	if _, err := cluster.Quota.With("all,-qouta"); err == nil || !strings.Contains(err.Error(), `"-qouta" is no feature`) {
		t.Errorf("a mistyped name gives %v", err)
	}
}

func TestAdmissionNeedsItsFeatureAndAccounts(t *testing.T) {
	for o, disabled := range map[cluster.Options]bool{
		{}:                            true,
		{Features: cluster.Admission}: false,
		{Features: cluster.AllFeatures, NoServiceAccounts: true}: true,
	} {
		if got := o.DisabledAdmissionPlugins(); slices.Contains(got, "ServiceAccount") != disabled {
			t.Errorf("%+v disables %v", o, got)
		}
	}
}
