package ingress

// The deliberate bugs that show only beside another controller, another replica or another team's broken object.

import (
	"context"
	"fmt"
	"os"
	"slices"

	kongv1 "github.com/kong/kubernetes-configuration/api/configuration/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/reconform/reconform/fakes/ingress/internal/translate"
)

func dropForeignParents(r *reconciler) {
	sound := r.writeStatus
	r.writeStatus = func(ctx context.Context, obj client.Object) error {
		if route, ok := obj.(*gatewayv1.HTTPRoute); ok {
			route.Status.Parents = slices.DeleteFunc(route.Status.Parents, func(p gatewayv1.RouteParentStatus) bool {
				return p.ControllerName != r.statuses.gatewayController
			})
		}
		return sound(ctx, obj)
	}
}

func editOutcomes(r *reconciler, edit func(*outcome)) {
	sound := r.publish
	r.publish = func(ctx context.Context, objects translate.Snapshot, wanted *translate.Result) outcome {
		out := sound(ctx, objects, wanted)
		edit(&out)
		return out
	}
}

// ignoreFallbackPushes reports on objects only when Kong has taken the whole configuration.
func ignoreFallbackPushes(r *reconciler) {
	editOutcomes(r, func(out *outcome) { out.accepted = out.err == nil })
}

// awaitOneWholePush begins to report on objects when Kong first takes the whole configuration.
func awaitOneWholePush(r *reconciler) {
	var begun bool
	editOutcomes(r, func(out *outcome) {
		begun = begun || out.err == nil
		out.accepted = out.accepted && begun
	})
}

// rememberIngressClasses looks at an Ingress's class only when it first sees the Ingress.
func rememberIngressClasses(r *reconciler) {
	classes := map[types.UID]*string{}
	editSnapshots(r, func(_ context.Context, objects translate.Snapshot) error {
		for _, ingress := range translate.All[*networkingv1.Ingress](objects) {
			if classes[ingress.UID] == nil {
				classes[ingress.UID] = ingress.Spec.IngressClassName
			}
			ingress.Spec.IngressClassName = classes[ingress.UID]
		}
		return nil
	})
}

// signConditions names the process in each message, so each replica finds the other's condition out of date.
func signConditions(r *reconciler) {
	signature := fmt.Sprintf(" (process %d)", os.Getpid())
	filterConsumerStatus(r, func(objects translate.Snapshot, c *kongv1.KongConsumer) bool {
		meta.FindStatusCondition(c.Status.Conditions, conditionProgrammed).Message += signature
		return !slices.Equal(c.Status.Conditions, translate.Find[*kongv1.KongConsumer](objects, c.Namespace, c.Name).Status.Conditions)
	})
}
