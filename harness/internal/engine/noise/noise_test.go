package noise

import (
	"strconv"
	"testing"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
)

func field(resource string, path fieldpath.Path, got, want string) snapshot.Difference {
	quote := func(value string) string {
		if value == snapshot.Absent {
			return value
		}
		return strconv.Quote(value)
	}
	return snapshot.Difference{Key: snapshot.Key{Kind: resource, Name: "a"}, Type: snapshot.Field, Path: path, Got: quote(got), Want: quote(want)}
}

func object(resource, name string, what snapshot.Type) snapshot.Difference {
	return snapshot.Difference{Key: snapshot.Key{Kind: resource, Name: name}, Type: what}
}

func stateWith(resource string, content map[string]any) *snapshot.State {
	s := snapshot.New("rc-x", nil)
	s.AddEntity(resource, "a", content, false)
	return s
}

// TestEachRuleSparesATrueBug has, for each rule, a difference that it labels and a near one that it must leave alone.
func TestEachRuleSparesATrueBug(t *testing.T) {
	const (
		deployment = "deployments.apps"
		template   = "spec.template.metadata.annotations."
		policy     = "spec.template.spec.containers[a].imagePullPolicy"
		nodePort   = "spec.ports[a].nodePort"
		absent     = snapshot.Absent
		noon       = "2030-01-02T12:00:00Z"
	)
	own := func(annotation string) fieldpath.Path { return fieldpath.Of("metadata", "annotations", annotation) }
	password := func(value string) *snapshot.State {
		return stateWith("secrets", map[string]any{"data": map[string]any{"password": value, "user": "a"}})
	}
	remade := object("pods", "a", snapshot.Deleted)
	remade.Remade = true
	older := object("configmaps", "a", snapshot.Extra)
	older.Inherited = true
	cases := []struct {
		rule       string
		in         Comparison
		noise, bug snapshot.Difference
	}{
		{"workload revision", Replay,
			field(deployment, `metadata.annotations["deployment.kubernetes.io/revision"]`, "2", "1"),
			field(deployment, "metadata.annotations.revision", "2", "1")},
		{"lease term", Twin,
			field("leases.coordination.k8s.io", "spec.holderIdentity", "b", "a"),
			field("leases.coordination.k8s.io", "spec.leaseDurationSeconds", "2", "1")},
		{"churn", Recorded, object("pods", "a", snapshot.Deleted), remade},
		{"unseen state", Unseen, object("jobs.batch", "a", snapshot.Missing), field(deployment, "spec.replicas", "2", "1")},
		{"status", Twin, field(deployment, "status.replicas", "2", "1"), field(deployment, "spec.status", "2", "1")},
		{"older object", Twin, older, object("configmaps", "a", snapshot.Extra)},
		{"revision record", Twin, object("secrets", "ns/sh.helm.release.v1.a.v2", snapshot.Extra), object("secrets", "ns/a.v2", snapshot.Extra)},
		{"revision record", Twin, object("controllerrevisions.apps", "a", snapshot.Missing), object("revisions.example.com", "a", snapshot.Missing)},
		{"random value", Twin, field("secrets", "data.password", "c", "a"), field("secrets", "data.user", "c", "a")},
		{"random value", Twin, field("secrets", "data.password", "c", "a"), field("secrets", "data.password", absent, "a")},
		{"allocated", Twin, field("services", "spec.ports[a].nodePort", "31000", "32000"), field("services", "spec.ports[a].nodePort", "31000", "30080")},
		{"allocated", Twin, field("services", "spec.clusterIP", "10.0.0.2", "10.0.0.1"), field("services", "spec.clusterIP", "10.0.0.2", "None")},
		{"bookkeeping", Twin, field(deployment, "metadata.annotations.checksum", "b", "a"), field(deployment, template+"checksum", "b", "a")},
		{"bookkeeping", Twin, field("services", own("spec-hash"), "b", "a"), field("services", own("consul.hashicorp.com/name"), "b", "a")},
		{"bookkeeping", Twin, field(deployment, template+"generation", "3", "1"), field(deployment, template+"revision", "f00", "ba5")},
		{"echo", Release, field(deployment, own("a.io/spec-hash"), "b", "a"), field(deployment, template+"hash", "b", "a")},
		{"echo", Release, field(deployment, own("a.io/last-applied"), "b", "a"), field(deployment, own("a.io/last-applied"), absent, "a")},
		{"echo", Release, field(deployment, own("checksum/config"), "b", "a"), field(deployment, own("checksum/config"), "b", absent)},
		{"echo", Release,
			field("services", own("specHash"), "b", "a"),
			field("services", own("consul.hashicorp.com/service-name"), "b", "a")},
		{"echo", Release, field("services", own("hash"), "b", "a"), field("services", own("nginx.io/upstream-hash-by"), "b", "a")},
		{"workload revision", Release,
			field(deployment, own("deployment.kubernetes.io/revision"), "2", "1"), field(deployment, own("revision"), "2", "1")},
		{"lease term", Release,
			field("leases.coordination.k8s.io", "spec.holderIdentity", "b", "a"),
			field("leases.coordination.k8s.io", "spec.leaseDurationSeconds", "2", "1")},
		{"revision record", Release, object("controllerrevisions.apps", "a", snapshot.Missing), object("secrets", "a", snapshot.Missing)},
		{"allocated", Release, field("services", nodePort, "31000", absent), field("services", nodePort, "30080", absent)},
		{"allocated", Twin, field("services", nodePort, "30080", "31000"), field("services", nodePort, absent, "30080")},
		{"immutable", Release, field(deployment, "spec.selector.matchLabels.a", "b", "a"), field("services", "spec.selector.a", "b", "a")},
		{"immutable", Release,
			field(deployment, "spec.selector.matchLabels.a", "b", absent),
			field(deployment, "status.replicas", "2", "1")},
		{"note", Twin, field(deployment, "metadata.annotations.a", "", absent), field(deployment, "metadata.annotations.a", "b", absent)},
		{"note", Twin, field(deployment, template+"at", snapshot.TimeMask, absent), field(deployment, "spec.at", snapshot.TimeMask, absent)},
		{"sticky default", Twin, field(deployment, policy, "Always", "IfNotPresent"), field(deployment, policy, "Always", "Never")},
		{"line order", Twin, field("configmaps", "data.a", "x\ny\n", "y\nx\n"), field("configmaps", "data.a", "x\ny\nx\n", "y\nx\n")},
		{"line order", Replay, field("configmaps", "binaryData.a", "eAp5", "eQp4"), field("configmaps", "binaryData.a", "eAp5", "eQp6")},
		{"timestamp", Rewrite, field(deployment, "metadata.annotations.at", noon, "a"), field(deployment, template+"at", noon, "a")},
		{"same meaning", RoundTrip, field("", "spec.cpu", "1", "1000m"), field("", "spec.cpu", "1", "100m")},
		{"same meaning", RoundTrip, field("", "spec.enabled", absent, "false"), field("", "spec.enabled", "true", "false")},
		{"volume", Twin, object("persistentvolumeclaims", "a", snapshot.Extra), object("services", "a", snapshot.Extra)},
		{"immutable", Twin, field("statefulsets.apps", "spec.serviceName", "b", "a"), field("statefulsets.apps", "spec.replicas", "2", "1")},
		{"immutable", Twin, field("configmaps", "data.a", "b", "a"), field("secrets", "data.a", "b", "a")},
	}
	untested := sets.New[string]()
	for _, r := range rules {
		untested.Insert(r.name)
	}
	for _, c := range cases {
		known := Context{
			Comparison: c.in, Inputs: sets.New("30080"), Sample: snapshot.Baseline{password("a"), password("b")},
			State: stateWith("configmaps", map[string]any{"immutable": true}),
		}
		if got := known.Label(c.noise); got.Rule != c.rule {
			t.Errorf("%s has the label %q, want %q", c.noise, got.Rule, c.rule)
		}
		if got := known.Label(c.bug); got.Weight == Ignored || got.Rule == c.rule {
			t.Errorf("%s has the label %q", c.bug, got.Rule)
		}
		untested.Delete(c.rule)
	}
	if untested.Len() > 0 {
		t.Errorf("write the false alarm and the true bug for %v", sets.List(untested))
	}
}

func TestALabelLowersOnlyItsOwnDifference(t *testing.T) {
	got := Context{Comparison: Twin, State: stateWith("", nil)}.Weigh([]snapshot.Difference{
		field("statefulsets.apps", "spec.serviceName", "b", "a"),
		field("statefulsets.apps", "status.replicas", "2", "1"),
		field("statefulsets.apps", "spec.replicas", "2", "1"),
	})
	if len(got) != 2 || got[0].Path != "spec.replicas" || got[0].Weight != Counts || got[1].Weight != Advice {
		t.Errorf("got %+v", got)
	}
}
