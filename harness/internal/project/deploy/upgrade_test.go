package deploy

import (
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconform/reconform/harness/internal/project/kubelet"
)

func TestAnUpgradeMustKeepTheSelector(t *testing.T) {
	deployment := func(name, app string) *kubelet.Workload {
		return &kubelet.Workload{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: kubelet.WorkloadSpec{Selector: &metav1.LabelSelector{MatchLabels: map[string]string{"app": app}}}}
	}
	if err := checkUpgrade(deployment("op", "a"), deployment("op", "b")); !strings.Contains(fmt.Sprint(err), `from "app=a" to "app=b"`) {
		t.Errorf("with another selector: %v", err)
	}
	for _, newer := range []*kubelet.Workload{deployment("op", "a"), deployment("renamed", "b")} {
		if err := checkUpgrade(deployment("op", "a"), newer); err != nil {
			t.Error(err)
		}
	}
}
