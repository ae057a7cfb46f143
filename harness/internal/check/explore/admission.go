package explore

import (
	"maps"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/base/manifest"
)

// admittedSetting is a namespace in which the project's webhooks see a kind, if they see it only in some.
// In any other, the operator would get inputs that its webhooks refuse or complete. It is zero if they see all.
func admittedSetting(manifests []manifest.Object, crd *apiextensionsv1.CustomResourceDefinition) setting {
	isForKind := func(rule admissionv1.RuleWithOperations) bool {
		return slices.Contains(rule.APIGroups, crd.Spec.Group) && slices.Contains(rule.Resources, crd.Spec.Names.Plural)
	}
	for _, o := range manifests {
		if o.GroupVersionKind().Group != admissionv1.GroupName || crd.Spec.Scope == apiextensionsv1.ClusterScoped {
			continue
		}
		// A mutating webhook has the same rules and selector as a validating one.
		configuration, err := apiclient.To[admissionv1.ValidatingWebhookConfiguration](o.Unstructured)
		if err != nil {
			continue // The apiserver has refused it, and said why.
		}
		for _, hook := range configuration.Webhooks {
			if s := selectedBy(hook.NamespaceSelector); s.namespace != "" && slices.ContainsFunc(hook.Rules, isForKind) {
				return s
			}
		}
	}
	return setting{}
}

// selectedBy is zero for a selector that asks for no label, such as one that only leaves some namespaces out.
func selectedBy(selector *metav1.LabelSelector) setting {
	if selector == nil {
		return setting{}
	}
	wanted := map[string]string{}
	for _, requirement := range selector.MatchExpressions {
		if requirement.Operator == metav1.LabelSelectorOpIn && len(requirement.Values) > 0 {
			wanted[requirement.Key] = requirement.Values[0]
		}
	}
	maps.Copy(wanted, selector.MatchLabels)
	switch {
	case wanted[corev1.LabelMetadataName] != "":
		return setting{namespace: wanted[corev1.LabelMetadataName]}
	case len(wanted) > 0:
		return setting{namespace: labelledNamespace, labels: wanted}
	}
	return setting{}
}
