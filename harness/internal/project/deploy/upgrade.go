package deploy

import (
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// checkUpgrade returns an error if Kubernetes would not let the operator's newer Deployment replace its older one.
func checkUpgrade(older, newer *appsv1.Deployment) error {
	if older.Namespace != newer.Namespace || older.Name != newer.Name || equality.Semantic.DeepEqual(older.Spec.Selector, newer.Spec.Selector) {
		return nil
	}
	return fmt.Errorf("--upgrade-from: nobody can apply this upgrade, as it changes the selector of Deployment %s from %q to %q, and that field is immutable; keep the selector, or rename the Deployment",
		newer.Name, metav1.FormatLabelSelector(older.Spec.Selector), metav1.FormatLabelSelector(newer.Spec.Selector))
}
