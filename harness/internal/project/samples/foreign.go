package samples

import (
	"maps"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/base/manifest"
)

// Domain is the last two labels of an API group or of a key's prefix, which a project has in common with all that it names.
func Domain(name string) string {
	labels := strings.Split(name, ".")
	return strings.Join(labels[max(0, len(labels)-2):], ".")
}

// isAddressed reports whether an object of a kind that the project does not define may be meant for its operator.
// Whether it is, only the running operator shows.
func (c *collector) isAddressed(o manifest.Object) bool {
	group := o.GroupVersionKind().Group
	isInstallation := manifest.IsCRD(o) || strings.HasPrefix(group, "admissionregistration.") || strings.HasPrefix(group, "kustomize.")
	if isInstallation || o.GetName() == "" || c.hasGroup(group) {
		return false
	}
	class, _, _ := unstructured.NestedString(o.Object, "spec", "ingressClassName")
	keys := slices.AppendSeq(slices.Collect(maps.Keys(o.GetLabels())), maps.Keys(o.GetAnnotations()))
	return c.isAllMeant || len(c.crds) == 0 || class != "" || slices.ContainsFunc(keys, func(key string) bool {
		prefix, _, isPrefixed := strings.Cut(key, "/")
		// Many projects share the domains of Kubernetes.
		isShared := strings.HasSuffix(prefix, "k8s.io") || strings.HasSuffix(prefix, "kubernetes.io")
		return isPrefixed && slices.ContainsFunc(c.crds, func(crd *apiextensionsv1.CustomResourceDefinition) bool {
			return prefix == crd.Spec.Group || !isShared && Domain(prefix) == Domain(crd.Spec.Group)
		})
	})
}
