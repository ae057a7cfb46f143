package policy

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
	"github.com/reconform/reconform/fakes/cluster/internal/pods"
)

// A Census knows the objects of every kind.
type Census interface {
	// OnRemoval calls removed with the namespace of each object that goes.
	OnRemoval(removed func(namespace string))
	// Count asks the apiserver how many objects a resource has in a namespace, if it is served.
	Count(ctx context.Context, r schema.GroupResource, namespace string) (n int, served bool, err error)
}

type quotas struct {
	api    *control.API
	census Census
	quotas *control.Table[*corev1.ResourceQuota]
}

// TrackQuotas writes the status of ResourceQuotas.
//
// The apiserver adds to the usage before it stores an object, and a count that
// fell in between would let one too many in. So, as in Kubernetes, the usage is
// counted only when a quota is new or changed, or when something was freed.
func TrackQuotas(s *control.Store, census Census) {
	q := &quotas{api: s.API, census: census, quotas: control.TableOf(s, &corev1.ResourceQuota{}, control.Resource{Name: "resourcequotas"})}
	loop := control.NewLoop(s, "counting for ResourceQuotas")
	recount := func(namespace string) {
		if len(q.quotas.In(namespace)) > 0 {
			loop.Wake(namespace)
		}
	}
	census.OnRemoval(recount)
	q.quotas.OnChange(func(before, after *corev1.ResourceQuota) {
		if after != nil && (before == nil || !equality.Semantic.DeepEqual(after.Spec.Hard, after.Status.Hard)) {
			recount(after.Namespace)
		}
	})
	s.Pods().OnChange(func(before, after *corev1.Pod) {
		if before != nil && after != nil && pods.Finished(before) != pods.Finished(after) {
			recount(after.Namespace)
		}
	})
	s.Services().OnChange(func(before, after *corev1.Service) {
		if before != nil && after != nil && !equality.Semantic.DeepEqual(before.Spec, after.Spec) {
			recount(after.Namespace)
		}
	})
	loop.Ensure(func(p *control.Pass) error {
		for _, quota := range q.quotas.In(p.Namespace) {
			if err := q.report(p, quota); err != nil {
				return err
			}
		}
		return nil
	})
}

func (q *quotas) report(p *control.Pass, quota *corev1.ResourceQuota) error {
	used, err := q.measure(p, quota)
	if err != nil {
		return err
	}
	next := quota.DeepCopy()
	next.Status = corev1.ResourceQuotaStatus{Hard: quota.Spec.Hard, Used: corev1.ResourceList{}}
	for name := range quota.Spec.Hard {
		counted, isCount := strings.CutPrefix(string(name), "count/")
		isCount = isCount || slices.Contains([]string{"configmaps", "secrets", "replicationcontrollers", "resourcequotas"}, counted)
		if !isCount || counted == "pods" {
			if measured(string(name)) {
				next.Status.Used[name] = used[name]
			}
		} else if n, served, err := q.census.Count(p.Ctx, schema.ParseGroupResource(counted), p.Namespace); err != nil {
			return err
		} else if served {
			next.Status.Used[name] = *resource.NewQuantity(int64(n), resource.DecimalSI)
		}
	}
	return q.quotas.UpdateStatus(p, quota, next)
}

// measure adds up what the Pods, Services and claims use. It lists them afresh, since a mirror that is behind would count too few.
func (q *quotas) measure(p *control.Pass, quota *corev1.ResourceQuota) (usage, error) {
	used := usage{}
	err := eachLive(p, q.api, &corev1.Pod{}, "pods", func(pod *corev1.Pod) {
		if inScope(quota, pod) {
			used.addPod(pod)
		}
	})
	if err == nil {
		err = eachLive(p, q.api, &corev1.Service{}, "services", used.addService)
	}
	if err == nil {
		err = eachLive(p, q.api, &corev1.PersistentVolumeClaim{}, "persistentvolumeclaims", used.addClaim)
	}
	return used, err
}

func eachLive[T control.Object](p *control.Pass, api *control.API, example T, resource string, visit func(T)) error {
	list, err := control.ClientFor(api, example, resource, p.Namespace).List(p.Ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	return meta.EachListItem(list, func(o runtime.Object) error {
		visit(o.(T))
		return nil
	})
}
