// Package access fakes the controllers that let a workload reach the apiserver:
// those of ServiceAccounts, their tokens, the root CA and aggregated ClusterRoles.
package access

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
)

// Accounts returns the table of ServiceAccounts.
func Accounts(s *control.Store) *control.Table[*corev1.ServiceAccount] {
	return control.TableOf(s, &corev1.ServiceAccount{}, control.Resource{Name: "serviceaccounts"})
}

// inEachNamespace returns a loop that calls ensure for each namespace that is in use.
func inEachNamespace(s *control.Store, task string, ensure func(*control.Pass) error) *control.Loop {
	loop, namespaces := control.NewLoop(s, task), s.Namespaces()
	namespaces.OnChange(func(before, after *corev1.Namespace) { loop.Wake(cmp.Or(after, before).Name) })
	loop.Ensure(func(p *control.Pass) error {
		if namespaces.Get("", p.Namespace) == nil || s.Terminating(p.Namespace) {
			return nil
		}
		return ensure(p)
	})
	return loop
}

// ProvideAccounts keeps a ServiceAccount "default" in every namespace.
func ProvideAccounts(s *control.Store) {
	const name = "default"
	accounts := Accounts(s)
	control.Follow(inEachNamespace(s, "creating the default ServiceAccount", func(p *control.Pass) error {
		if accounts.Get(p.Namespace, name) != nil {
			return nil
		}
		return accounts.Create(p, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: name}})
	}), accounts)
}

// PublishRootCA keeps the ConfigMap with the apiserver's CA in every namespace.
func PublishRootCA(s *control.Store, ca []byte) {
	const name, description = "kube-root-ca.crt", "kubernetes.io/description"
	published := control.TableOf(s, &corev1.ConfigMap{}, control.Resource{Name: "configmaps", Fields: "metadata.name=" + name})
	control.Follow(inEachNamespace(s, "publishing "+name, func(p *control.Pass) error {
		have := published.Get(p.Namespace, name)
		want := cmp.Or(have.DeepCopy(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name}})
		want.Data = map[string]string{corev1.ServiceAccountRootCAKey: string(ca)}
		if want.Annotations[description] == "" {
			want.Annotations = control.With(want.Annotations, description, "The CA with which to verify the kube-apiserver.")
		}
		if have == nil {
			return published.Create(p, want)
		}
		return published.Update(p, have, want)
	}), published)
}
