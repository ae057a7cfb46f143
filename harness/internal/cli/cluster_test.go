package cli

import (
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/reconform/reconform/fakes/cluster"
)

func parseClusterFlags(args ...string) (*clusterFlags, *pflag.FlagSet, error) {
	f, set := new(clusterFlags), pflag.NewFlagSet("", pflag.ContinueOnError)
	f.addClusterFlags(set)
	return f, set, set.Parse(args)
}

func TestFlagsMeanTheSameWhenSpelledOutAgain(t *testing.T) {
	_, first, err := parseClusterFlags("--cluster=real", "--cluster-features=node,quota", "--cluster-features=-quota", "--kubernetes=v1.34")
	if err != nil {
		t.Fatal(err)
	}
	var words []string
	first.Visit(func(flag *pflag.Flag) { words = append(words, "--"+flag.Name+"="+flag.Value.String()) })
	f, again, err := parseClusterFlags(words...)
	if err != nil {
		t.Fatalf("%q: %v", words, err)
	}
	o := cluster.Options{Features: cluster.Volumes}
	if f.chooseCluster(&o); !o.RealControllers || o.Features != cluster.Volumes|cluster.Node || chosenVersion(again).String() != "1.34" {
		t.Errorf("%q gave %+v and Kubernetes %s", words, o, chosenVersion(again))
	}
}

func TestBadClusterValuesAreRefused(t *testing.T) {
	for arg, want := range map[string]string{
		"--cluster=kind": "fake or real", "--cluster-features=nodes": "nodes", "--kubernetes=latest": "such as 1.34",
	} {
		if _, _, err := parseClusterFlags(arg); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", arg, err, want)
		}
	}
}
