package lifecycle

import (
	"cmp"
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
)

// ProvideServiceAccounts keeps a ServiceAccount "default" in every namespace.
func (f *Fakes) ProvideServiceAccounts() {
	const name = "default"
	client := func(namespace string) control.Client[*corev1.ServiceAccount] {
		return control.ClientFor(f.api, &corev1.ServiceAccount{}, "serviceaccounts", namespace)
	}
	var accounts *control.Mirror[*corev1.ServiceAccount]
	queue := control.NewQueue(f.group, "creating the default ServiceAccount", func(ctx context.Context, namespace string) error {
		if f.namespaces.Get("", namespace) == nil || f.Terminating(namespace) || accounts.Get(namespace, name) != nil {
			return nil
		}
		account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: name}}
		_, err := client(namespace).Create(ctx, account, metav1.CreateOptions{})
		if apierrors.IsAlreadyExists(err) {
			return nil
		}
		return err
	})
	accounts = control.NewMirror("serviceaccounts", client(""), func(before, after *corev1.ServiceAccount) {
		if after == nil && before.Name == name {
			queue.Add(before.Namespace)
		}
	})
	f.onNamespace = append(f.onNamespace, func(before, after *corev1.Namespace) { queue.Add(cmp.Or(after, before).Name) })
	f.mirrors = append(f.mirrors, accounts)
	f.queues = append(f.queues, queue)
}
