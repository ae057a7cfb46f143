package explore

import (
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/util/json"

	"github.com/reconform/reconform/harness/internal/check/inputs"
)

func TestASlimInputHasItsCountsLoweredButNotTheVariedOne(t *testing.T) {
	var sample inputs.Content
	text := `{"metadata": {"generation": 3}, "spec": {"port": 8080, "replicas": 3, "roles": [{"size": 4}, {"size": 0}]}}`
	if err := json.Unmarshal([]byte(text), &sample); err != nil {
		t.Fatal(err)
	}
	before, counts := inputs.Show(sample), countsIn(sample)
	if got := fmt.Sprint(counts); got != "[spec.replicas spec.roles.size]" {
		t.Fatalf("the counts are %s", got)
	}
	lowest := ceilings{counts[0]: 1, counts[1]: 2}
	for got, want := range map[string]string{
		inputs.Show(lowest.apply(sample)["spec"]):                              "{port: 8080, replicas: 1, roles: [{size: 2}, {size: 0}]}",
		inputs.Show(lowest.besides("spec.roles[].size").apply(sample)["spec"]): "{port: 8080, replicas: 1, roles: [{size: 4}, {size: 0}]}",
		inputs.Show(sample): before,
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
