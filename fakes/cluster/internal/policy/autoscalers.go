package policy

import (
	"encoding/json"
	"path"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
)

// Autoscale does what a HorizontalPodAutoscaler does in a cluster without
// metrics: it keeps its target within its bounds, unless that is scaled to zero.
func Autoscale(s *control.Store) {
	autoscalers := control.TableOf(s, &autoscalingv2.HorizontalPodAutoscaler{}, control.Resource{Name: "horizontalpodautoscalers"})
	loop := control.NewLoop(s, "autoscaling")
	t := targets{api: s.API, deployments: s.Deployments(), statefulSets: s.StatefulSets()}
	control.Follow(loop, t.deployments)
	control.Follow(loop, t.statefulSets)
	control.Report(loop, autoscalers, func(p *control.Pass, hpa *autoscalingv2.HorizontalPodAutoscaler) error {
		scale, at, found := t.scaleOf(p, hpa.Spec.ScaleTargetRef)
		if !found {
			return nil // A target may come later, or never.
		}
		next := hpa.DeepCopy()
		next.Status.CurrentReplicas = scale.Spec.Replicas
		if size := min(max(scale.Spec.Replicas, ptr.Deref(hpa.Spec.MinReplicas, 1)), hpa.Spec.MaxReplicas); size != scale.Spec.Replicas && scale.Spec.Replicas > 0 {
			scale.Spec.Replicas, scale.TypeMeta = size, metav1.TypeMeta{APIVersion: autoscalingv1.SchemeGroupVersion.String(), Kind: "Scale"}
			body, err := json.Marshal(scale)
			if err == nil {
				err = s.API.Discovery.RESTClient().Put().AbsPath(at).SetHeader("Content-Type", "application/json").Body(body).Do(p.Ctx).Error()
			}
			if err != nil {
				return err
			}
			next.Status.CurrentReplicas, next.Status.DesiredReplicas, next.Status.LastScaleTime = size, size, new(p.Now())
		}
		return autoscalers.UpdateStatus(p, hpa, next)
	})
}

// targets finds what autoscalers scale.
type targets struct {
	api          *control.API
	deployments  *control.Table[*appsv1.Deployment]
	statefulSets *control.Table[*appsv1.StatefulSet]
}

// scaleOf returns a target's scale subresource and its path. A kind that has no table is polled.
func (t targets) scaleOf(p *control.Pass, ref autoscalingv2.CrossVersionObjectReference) (_ autoscalingv1.Scale, at string, found bool) {
	known := func(resource string, o metav1.Object, replicas int32) (autoscalingv1.Scale, string, bool) {
		scale := autoscalingv1.Scale{Spec: autoscalingv1.ScaleSpec{Replicas: replicas}}
		scale.Namespace, scale.Name, scale.ResourceVersion = p.Namespace, ref.Name, o.GetResourceVersion()
		return scale, path.Join("/apis", ref.APIVersion, "namespaces", p.Namespace, resource, ref.Name, "scale"), true
	}
	switch ref.APIVersion + " " + ref.Kind {
	case "apps/v1 Deployment":
		if d := t.deployments.Get(p.Namespace, ref.Name); d != nil {
			return known("deployments", d, *d.Spec.Replicas)
		}
	case "apps/v1 StatefulSet":
		if set := t.statefulSets.Get(p.Namespace, ref.Name); set != nil {
			return known("statefulsets", set, *set.Spec.Replicas)
		}
	default:
		const period = 15 * time.Second // as in Kubernetes
		p.AgainAfter(period)
		scale, at, err := scaleOf(p.Ctx, t.api, p.Namespace, ref.APIVersion, ref.Kind, ref.Name)
		return scale, at, err == nil
	}
	return autoscalingv1.Scale{}, "", false
}
