package execute

import (
	"context"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

// Need is an object, or a key in one, without which a Pod cannot start.
type Need struct {
	// By is the workload or the Pod, and At the field of its Pod spec.
	By Product
	At fieldpath.Path
	// Key is empty if the whole object is meant. Among unmet needs, it is set only if the object exists.
	Kind, Name, Key string
}

// PodTemplate returns the metadata and the spec of the Pods that an object of Kubernetes' own stands for. It is nil for any other.
func PodTemplate(o *unstructured.Unstructured) map[string]any {
	var at []string
	switch o.GroupVersionKind().GroupKind().String() {
	case "Pod":
	case "Deployment.apps", "StatefulSet.apps", "DaemonSet.apps", "ReplicaSet.apps", "Job.batch":
		at = []string{"spec", "template"}
	case "CronJob.batch":
		at = []string{"spec", "jobTemplate", "spec", "template"}
	default:
		return nil
	}
	value, _, _ := unstructured.NestedFieldNoCopy(o.Object, at...)
	template, _ := value.(map[string]any)
	return template
}

// references are the fields of a Pod spec that name another object, by their last two keys.
var references = map[string]string{
	"configMap.name": "ConfigMap", "configMapRef.name": "ConfigMap", "configMapKeyRef.name": "ConfigMap",
	"secret.secretName": "Secret", "secret.name": "Secret", "secretRef.name": "Secret", "secretKeyRef.name": "Secret",
	"persistentVolumeClaim.claimName": "PersistentVolumeClaim", "spec.serviceAccountName": "ServiceAccount",
}

func needsOf(p Product) (needs []Need) {
	var walk func(at fieldpath.Path, value any)
	walk = func(at fieldpath.Path, value any) {
		items, _ := value.([]any)
		for _, item := range items {
			walk(at, item)
		}
		fields, _ := value.(map[string]any)
		for _, field := range slices.Sorted(maps.Keys(fields)) {
			name, _ := fields[field].(string)
			if kind := references[at.Last()+"."+field]; kind != "" && name != "" && fields["optional"] != true {
				for _, key := range keysIn(fields) {
					needs = append(needs, Need{By: p, At: at.Key(field), Kind: kind, Name: name, Key: key})
				}
			}
			if name == "" {
				walk(at.Key(field), fields[field])
			}
		}
	}
	walk("spec", PodTemplate(p.Content)["spec"])
	return slices.DeleteFunc(needs, isAlwaysMet)
}

// keysIn lists the keys that a reference asks for. It has only the empty one for a whole object.
func keysIn(reference map[string]any) []string {
	own, _ := reference["key"].(string)
	keys := []string{own}
	items, _ := reference["items"].([]any)
	for _, item := range items {
		keys = append(keys, keysIn(item.(map[string]any))...)
	}
	return keys
}

// isAlwaysMet is true of what Kubernetes provides: for each namespace, and for a volume that a StatefulSet has a claim template for.
func isAlwaysMet(n Need) bool {
	templates, _, _ := unstructured.NestedFieldNoCopy(n.By.Content.Object, "spec", "volumeClaimTemplates")
	return n.Name == "kube-root-ca.crt" || n.Kind == "ServiceAccount" && n.Name == "default" ||
		n.Kind == "PersistentVolumeClaim" && templates != nil
}

func (x *Executor) unmetNeeds(ctx context.Context, products []Product) (unmet []Need, _ error) {
	var known map[tap.Ref]*unstructured.Unstructured
	for _, p := range products {
		if !p.Created || p.Content.GetDeletionTimestamp() != nil {
			continue
		}
		for _, need := range needsOf(p) {
			if known == nil {
				known = latestOf(x.sandbox.Trace.Inventory.Entries())
			}
			resource := corev1.SchemeGroupVersion.WithResource(strings.ToLower(need.Kind) + "s")
			ref := tap.Ref{Resource: resource, Namespace: p.Namespace, Name: need.Name}
			o, isKnown := known[ref]
			if !isKnown {
				var err error
				if o, err = x.sandbox.Host.Direct(ref).Get(ctx, ref.Name, metav1.GetOptions{}); err != nil && !apierrors.IsNotFound(err) {
					return nil, err
				}
				known[ref] = o
			}
			if o == nil {
				need.Key = ""
			}
			if o == nil || need.Key != "" && !hasKey(o, need.Key) {
				unmet = append(unmet, need)
			}
		}
	}
	return unmet, nil
}

// latestOf has the objects of the core group whose content is known without a request.
func latestOf(entries []trace.Entry) map[tap.Ref]*unstructured.Unstructured {
	known := map[tap.Ref]*unstructured.Unstructured{}
	for _, e := range entries {
		if e.Resource.Group == corev1.GroupName && !e.Is("pods") && e.Latest() != nil {
			known[e.Ref] = e.Latest()
		}
	}
	return known
}

func hasKey(o *unstructured.Unstructured, key string) bool {
	return slices.ContainsFunc([]string{"data", "binaryData"}, func(section string) bool {
		_, found, _ := unstructured.NestedFieldNoCopy(o.Object, section, key)
		return found
	})
}
