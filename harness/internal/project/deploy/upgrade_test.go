package deploy

import (
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestAnUpgradeMustKeepTheSelector(t *testing.T) {
	deployment := func(name, app string) *appsv1.Deployment {
		return &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: appsv1.DeploymentSpec{Selector: &metav1.LabelSelector{MatchLabels: map[string]string{"app": app}}}}
	}
	if err := checkUpgrade(deployment("op", "a"), deployment("op", "b")); !strings.Contains(fmt.Sprint(err), `from "app=a" to "app=b"`) {
		t.Errorf("with another selector: %v", err)
	}
	for _, newer := range []*appsv1.Deployment{deployment("op", "a"), deployment("renamed", "b")} {
		if err := checkUpgrade(deployment("op", "a"), newer); err != nil {
			t.Error(err)
		}
	}
}
