package cluster

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reconform/reconform/internal/walltime"
)

// Options chooses among the fakes. The zero value runs all that a test for a
// bare control plane can live with.
type Options struct {
	// NoGarbageCollection leaves dependents in place when their owners go. A
	// foreground or orphan deletion then never ends.
	NoGarbageCollection bool
	// NoNamespaceDeletion leaves a deleted namespace Terminating for good.
	NoNamespaceDeletion bool
	// NoServiceAccounts leaves namespaces without the ServiceAccount "default",
	// and aggregated ClusterRoles without rules. It also switches Admission off.
	NoServiceAccounts bool
	// NoWorkloads leaves workloads without Pods and status, and Services
	// without endpoints.
	NoWorkloads bool

	// Features switches on what refuses or adds objects. Use AllFeatures for
	// anything that was written for a real cluster. The default is none.
	Features Features

	// RealControllers says that kube-controller-manager and kube-scheduler run,
	// so that only the kubelet, the storage driver and the cloud are faked.
	// Package harness then starts both, from KUBEBUILDER_ASSETS or the PATH.
	RealControllers bool

	// Clock gives the time that the fakes write and wait by. The default is the real time.
	Clock Clock
	// Demand, if set, saves the writes of what no client has asked for.
	Demand *Demand
	// Trouble, if set, lets the caller keep Pods from being ready and garbage from being collected.
	Trouble *Trouble
	// Runtime, if set, really runs some containers. It never sees the Pods that a Demand leaves out.
	Runtime Runtime
}

// A Clock has the methods Now() and AfterFunc(d, f), which returns a function that stops the timer.
// It may jump forward. It may also be set back, and its timers then keep the delay that they had left.
type Clock = walltime.Clock

// Features is a set of the parts of a cluster that refuse, add or change objects.
type Features uint

const (
	// Admission is the apiserver's ServiceAccount plugin: a Pod gets the default
	// account and a token mount, and is refused if its account is missing.
	// See [Options.DisabledAdmissionPlugins].
	Admission Features = 1 << iota
	// Tokens fills Secrets of type kubernetes.io/service-account-token, and
	// deletes those whose account is missing.
	Tokens
	// RootCA keeps the ConfigMap kube-root-ca.crt in every namespace.
	RootCA
	// Node adds a Node, makes those of a test ready, and gives Pods a nodeName.
	Node
	// Volumes binds claims to PersistentVolumes, and provisions them. A Pod waits for its claims.
	Volumes
	// DefaultStorageClass adds the class "standard", which allows expansion.
	DefaultStorageClass
	// Protection keeps a deleted claim or volume while it is in use.
	Protection
	// Quota writes the status of ResourceQuotas, which makes the apiserver enforce them.
	Quota
	// LoadBalancers gives each Service of type LoadBalancer an address.
	LoadBalancers
	// Autoscalers keeps the target of each HorizontalPodAutoscaler within its bounds. There are no metrics.
	Autoscalers

	// AllFeatures makes the cluster as much like a real one as the fakes can.
	AllFeatures Features = 1<<iota - 1
)

// featureNames is in the order of the constants.
var featureNames = []string{"admission", "tokens", "root-ca", "node", "volumes", "storage-class", "protection", "quota", "load-balancers", "autoscalers"}

// Has reports whether f includes all of some features.
func (f Features) Has(some Features) bool { return f&some == some }

// With returns f, changed by a list such as "all,-quota". A name adds its
// feature, and a name after a minus sign removes it. "none" stands for "-all".
func (f Features) With(list string) (Features, error) {
	for item := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ' ' }) {
		name, remove := strings.CutPrefix(item, "-")
		named := AllFeatures
		if i := slices.Index(featureNames, name); i >= 0 {
			named = 1 << i
		} else if item == "none" {
			remove = true
		} else if name != "all" {
			return f, fmt.Errorf("%q is no feature of the cluster: choose from all, none, %s", item, strings.Join(featureNames, ", "))
		}
		if f |= named; remove {
			f &^= named
		}
	}
	return f, nil
}

// String lists the features as With reads them.
func (f Features) String() string {
	var names []string
	for i, name := range featureNames {
		if f.Has(1 << i) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return "none"
	}
	return strings.Join(names, ",")
}

// Enabled returns the features that are in effect. The real scheduler starts no
// Pod without a Node and volumes, and no Pod is admitted without an account.
func (o Options) Enabled() Features {
	f := o.Features
	if o.RealControllers {
		f |= Node | Volumes | DefaultStorageClass | Protection
	}
	if o.NoServiceAccounts {
		f &^= Admission
	}
	return f
}

// DisabledAdmissionPlugins returns the values for the apiserver's flag
// --disable-admission-plugins. envtest's default is the one for the zero Options.
func (o Options) DisabledAdmissionPlugins() []string {
	if o.Enabled().Has(Admission) {
		return nil
	}
	return []string{"ServiceAccount"}
}
