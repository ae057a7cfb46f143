package deploy

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconform/reconform/harness/internal/project/kubelet"
)

// checkUpgrade returns an error if Kubernetes would not let the operator's newer workload replace its older one.
func checkUpgrade(older, newer *kubelet.Workload) error {
	if older.String() != newer.String() || equality.Semantic.DeepEqual(older.Spec.Selector, newer.Spec.Selector) {
		return nil
	}
	return fmt.Errorf("--upgrade-from: nobody can apply this upgrade, as it changes the selector of %s %s from %q to %q, and that field is immutable; keep the selector, or rename the %[1]s",
		newer.Kind, newer.Name, metav1.FormatLabelSelector(older.Spec.Selector), metav1.FormatLabelSelector(newer.Spec.Selector))
}
