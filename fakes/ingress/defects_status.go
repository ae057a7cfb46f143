package ingress

// The deliberate bugs in what is read from the cluster, and in the status that is written to it.

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	kongv1 "github.com/kong/kubernetes-configuration/api/configuration/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrlevent "sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/reconform/reconform/fakes/ingress/internal/source"
	"github.com/reconform/reconform/fakes/ingress/internal/translate"
)

func editSnapshots(r *reconciler, edit func(context.Context, translate.Snapshot) error) {
	sound := r.read
	r.read = func(ctx context.Context) (translate.Snapshot, error) {
		objects, err := sound(ctx)
		if err != nil {
			return nil, err
		}
		return objects, edit(ctx, objects)
	}
}

// filterConsumerStatus writes a consumer's status only if keep says so. keep is given the objects of the pass, and may edit the consumer.
func filterConsumerStatus(r *reconciler, keep func(translate.Snapshot, *kongv1.KongConsumer) bool) {
	var seen translate.Snapshot
	editSnapshots(r, func(_ context.Context, objects translate.Snapshot) error {
		seen = objects
		return nil
	})
	sound := r.writeStatus
	r.writeStatus = func(ctx context.Context, obj client.Object) error {
		if consumer, ok := obj.(*kongv1.KongConsumer); ok && !keep(seen, consumer) {
			return nil
		}
		return sound(ctx, obj)
	}
}

func assumeAccepted(r *reconciler) {
	sound := r.publish
	r.publish = func(ctx context.Context, objects translate.Snapshot, wanted *translate.Result) outcome {
		for _, obj := range r.statuses.changed(wanted, outcome{accepted: true}) {
			if err := r.writeStatus(ctx, obj); err != nil {
				return outcome{err: err, retry: err}
			}
		}
		return sound(ctx, objects, wanted)
	}
}

// acceptWhatIsNotBlamed forgets that Kong takes a document whole or not at all. It does so for the objects that it selects.
func acceptWhatIsNotBlamed(selects func(client.Object) bool) func(*reconciler) {
	return func(r *reconciler) {
		sound := r.publish
		r.publish = func(ctx context.Context, objects translate.Snapshot, wanted *translate.Result) outcome {
			out := sound(ctx, objects, wanted)
			if out.accepted || len(out.blamed) == 0 {
				return out
			}
			selected := *wanted
			selected.Roots = slices.DeleteFunc(slices.Clone(wanted.Roots), func(root client.Object) bool { return !selects(root) })
			for _, obj := range r.statuses.changed(&selected, outcome{accepted: true, blamed: out.blamed}) {
				out.retry = errors.Join(out.retry, r.writeStatus(ctx, obj))
			}
			return out
		}
	}
}

func ofKind(kind string) func(client.Object) bool {
	return func(obj client.Object) bool { return source.Of(obj).Kind == kind }
}

func isNewRoute(obj client.Object) bool {
	route, ok := obj.(*gatewayv1.HTTPRoute)
	return ok && len(route.Status.Parents) == 0
}

func writeStatusOnlyWithSecrets(r *reconciler) {
	filterConsumerStatus(r, func(objects translate.Snapshot, c *kongv1.KongConsumer) bool {
		return !slices.ContainsFunc(c.Credentials, func(name string) bool {
			return translate.Find[*corev1.Secret](objects, c.Namespace, name) == nil
		})
	})
}

// trackSecretsOnceProgrammed looks at an Ingress's TLS Secrets only when it has an address, which it cannot get without them.
func trackSecretsOnceProgrammed(r *reconciler) {
	editSnapshots(r, func(_ context.Context, objects translate.Snapshot) error {
		tracked := sets.New[client.ObjectKey]()
		for _, ingress := range translate.All[*networkingv1.Ingress](objects) {
			for _, entry := range ingress.Spec.TLS {
				if len(ingress.Status.LoadBalancer.Ingress) > 0 {
					tracked.Insert(client.ObjectKey{Namespace: ingress.Namespace, Name: entry.SecretName})
				}
			}
		}
		maps.DeleteFunc(objects["Secret"], func(key client.ObjectKey, secret client.Object) bool {
			return secret.(*corev1.Secret).Type == corev1.SecretTypeTLS && !tracked.Has(key)
		})
		return nil
	})
}

func writeOnlyStatusChanges(r *reconciler) {
	filterConsumerStatus(r, func(objects translate.Snapshot, c *kongv1.KongConsumer) bool {
		before := translate.Find[*kongv1.KongConsumer](objects, c.Namespace, c.Name)
		return !meta.IsStatusConditionPresentAndEqual(before.Status.Conditions, conditionProgrammed,
			meta.FindStatusCondition(c.Status.Conditions, conditionProgrammed).Status)
	})
}

func dropForeignConditions(r *reconciler) {
	filterConsumerStatus(r, func(_ translate.Snapshot, c *kongv1.KongConsumer) bool {
		c.Status.Conditions = []metav1.Condition{*meta.FindStatusCondition(c.Status.Conditions, conditionProgrammed)}
		return true
	})
}

func reportOnRoutesOnlyOnceAccepted(r *reconciler) {
	var accepted bool
	editOutcomes(r, func(out *outcome) { accepted = out.accepted })
	sound := r.writeStatus
	r.writeStatus = func(ctx context.Context, obj client.Object) error {
		if _, isRoute := obj.(*gatewayv1.HTTPRoute); isRoute && !accepted {
			return nil
		}
		return sound(ctx, obj)
	}
}

func resetConditionsAtStart(r *reconciler) {
	var started bool
	editSnapshots(r, func(ctx context.Context, objects translate.Snapshot) error {
		if started {
			return nil
		}
		started = true
		for _, c := range translate.All[*kongv1.KongConsumer](objects) {
			meta.SetStatusCondition(&c.Status.Conditions, metav1.Condition{Type: conditionProgrammed, Status: metav1.ConditionFalse, Reason: string(kongv1.ReasonPending)})
			if err := r.writeStatus(ctx, c.DeepCopy()); err != nil {
				return err
			}
		}
		return nil
	})
}

// writeEachRevisionOnce avoids conflicts with its own writes by never sending one status twice, even if the first try failed.
func writeEachRevisionOnce(r *reconciler) {
	sent := sets.New[string]()
	filterConsumerStatus(r, func(_ translate.Snapshot, c *kongv1.KongConsumer) bool {
		write := c.ResourceVersion + "/" + meta.FindStatusCondition(c.Status.Conditions, conditionProgrammed).Reason
		defer sent.Insert(write)
		return !sent.Has(write)
	})
}

// cacheConsumersByGeneration reads a consumer's fields again only when its generation has moved or its deletion was seen.
// A recreated consumer starts at generation 1 again, and a watch that is interrupted shows no deletion.
func cacheConsumersByGeneration(r *reconciler) {
	var mu sync.Mutex
	cached := map[client.ObjectKey]*kongv1.KongConsumer{}
	r.relevant = predicate.And(r.relevant, predicate.Funcs{DeleteFunc: func(e ctrlevent.DeleteEvent) bool {
		mu.Lock()
		defer mu.Unlock()
		delete(cached, client.ObjectKeyFromObject(e.Object))
		return true
	}})
	sound := r.read
	r.read = func(ctx context.Context) (translate.Snapshot, error) {
		mu.Lock()
		defer mu.Unlock()
		objects, err := sound(ctx)
		for _, c := range translate.All[*kongv1.KongConsumer](objects) {
			key := client.ObjectKeyFromObject(c)
			if old := cached[key]; old != nil && old.Generation == c.Generation {
				c.Username, c.CustomID, c.Credentials = old.Username, old.CustomID, old.Credentials
			}
			cached[key] = c
		}
		return objects, err
	}
}
