package policy

import (
	"encoding/json"
	"time"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
)

// Autoscale does what a HorizontalPodAutoscaler does in a cluster without
// metrics: it keeps its target within its bounds, unless that is scaled to zero.
func Autoscale(s *control.Store) {
	// period is how often Kubernetes looks. It serves the targets whose kind is not followed here.
	const period = 15 * time.Second
	autoscalers := control.TableOf(s, &autoscalingv2.HorizontalPodAutoscaler{}, control.Resource{Name: "horizontalpodautoscalers"})
	loop := control.NewLoop(s, "autoscaling")
	control.Follow(loop, s.Deployments())
	control.Follow(loop, s.StatefulSets())
	control.Report(loop, autoscalers, func(p *control.Pass, hpa *autoscalingv2.HorizontalPodAutoscaler) error {
		p.AgainAfter(period)
		target := hpa.Spec.ScaleTargetRef
		scale, at, err := scaleOf(p.Ctx, s.API, p.Namespace, target.APIVersion, target.Kind, target.Name)
		if err != nil {
			return nil // A target may come later, or never. Kubernetes too just looks again.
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
