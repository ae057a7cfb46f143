package render

import (
	"encoding/base64"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"helm.sh/helm/v4/pkg/chart/common"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/base/manifest"
)

// cluster is what a chart's templates can learn of the cluster, which is started only after they are rendered.
// It lists the objects that exist by then.
type cluster []manifest.Object

// stableVersion matches the versions that an apiserver serves by default.
var stableVersion = regexp.MustCompile(`^v\d+$`)

// otherKinds are served, or can be, although client-go's scheme does not have them.
var otherKinds = []schema.GroupVersionKind{
	{Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"},
	{Group: "apiregistration.k8s.io", Version: "v1", Kind: "APIService"},
	{Group: "cert-manager.io", Version: "v1", Kind: "Certificate"},
	{Group: "cert-manager.io", Version: "v1", Kind: "CertificateRequest"},
	{Group: "cert-manager.io", Version: "v1", Kind: "ClusterIssuer"},
	{Group: "cert-manager.io", Version: "v1", Kind: "Issuer"},
}

// apiVersions lists each group version that is served, alone and with each of its kinds, as `helm install` does.
func (c cluster) apiVersions() common.VersionSet {
	served := map[string]bool{}
	for _, kind := range slices.Concat(builtInKinds(), otherKinds, c.customKinds()) {
		served[kind.GroupVersion().String()] = true
		served[kind.GroupVersion().String()+"/"+kind.Kind] = true
	}
	return slices.Sorted(maps.Keys(served))
}

func builtInKinds() (kinds []schema.GroupVersionKind) {
	for kind := range scheme.Scheme.AllKnownTypes() {
		object, _ := scheme.Scheme.New(kind) // The kind is the scheme's own.
		// Lists and options have no ObjectMeta.
		if _, isResource := object.(metav1.Object); isResource && stableVersion.MatchString(kind.Version) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

func (c cluster) customKinds() (kinds []schema.GroupVersionKind) {
	for _, o := range c {
		if manifest.IsCRD(o) {
			kinds = append(kinds, KindsOf(o)...)
		}
	}
	return kinds
}

// KindsOf lists the kind of a CRD in each version that is served. The installer says what is wrong with a malformed one.
func KindsOf(crd manifest.Object) (kinds []schema.GroupVersionKind) {
	group, _, _ := unstructured.NestedString(crd.Object, "spec", "group")
	kind, _, _ := unstructured.NestedString(crd.Object, "spec", "names", "kind")
	field, _, _ := unstructured.NestedFieldNoCopy(crd.Object, "spec", "versions")
	versions, _ := field.([]any)
	for _, item := range versions {
		if version, _ := item.(map[string]any); version["served"] == true {
			kinds = append(kinds, schema.GroupVersionKind{Group: group, Version: fmt.Sprint(version["name"]), Kind: kind})
		}
	}
	return kinds
}

// lookup is Helm's function of that name. An empty name asks for a list.
func (c cluster) lookup(apiVersion, kind, namespace, name string) map[string]any {
	items := []any{}
	for _, o := range slices.Concat(systemNamespaces(), c) {
		isClusterScoped := o.GetNamespace() == "" || o.GetKind() == "Namespace" || manifest.IsCRD(o)
		if o.GetAPIVersion() != apiVersion || o.GetKind() != kind || namespace != "" && !isClusterScoped && o.GetNamespace() != namespace {
			continue
		}
		if o.GetName() == name {
			return stored(o)
		}
		items = append(items, stored(o))
	}
	if name != "" || !c.apiVersions().Has(apiVersion+"/"+kind) {
		return map[string]any{}
	}
	return map[string]any{"apiVersion": apiVersion, "kind": kind + "List", "items": items}
}

func systemNamespaces() (all []manifest.Object) {
	for _, name := range []string{metav1.NamespaceDefault, "kube-node-lease", metav1.NamespacePublic, metav1.NamespaceSystem} {
		namespace := apiclient.Namespace(name)
		namespace.SetUID("00000000-0000-4000-8000-000000000000") // Charts take that of kube-system for the cluster's ID.
		all = append(all, manifest.Object{Unstructured: namespace})
	}
	return all
}

// stored returns a copy of an object, in which a Secret's stringData has become its data.
func stored(o manifest.Object) map[string]any {
	content := o.DeepCopy().Object
	// The apiserver says what is wrong with a Secret of another shape.
	values, _, _ := unstructured.NestedStringMap(content, "stringData")
	for key, value := range values {
		_ = unstructured.SetNestedField(content, base64.StdEncoding.EncodeToString([]byte(value)), "data", key)
	}
	delete(content, "stringData")
	return content
}
