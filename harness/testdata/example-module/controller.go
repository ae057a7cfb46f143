// Package widgets is a user's controller: each Widget gets a Deployment, and is
// Ready when that is.
package widgets

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

// New returns a Widget that runs an image.
func New(namespace, name, image string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "example.com/v1", "kind": "Widget",
		"metadata": map[string]any{"namespace": namespace, "name": name},
		"spec":     map[string]any{"image": image},
	}}
}

// Setup adds the controller and its webhook to a manager.
func Setup(manager ctrl.Manager) error {
	manager.GetWebhookServer().Register("/validate", &admission.Webhook{Handler: admission.HandlerFunc(validate)})
	return ctrl.NewControllerManagedBy(manager).For(New("", "", "")).Owns(&appsv1.Deployment{}).
		Complete(reconciler{manager.GetClient(), manager.GetEventRecorder("widgets")})
}

func validate(_ context.Context, request admission.Request) admission.Response {
	return admission.ValidationResponse(request.Name != "grey", "no Widget is grey")
}

type reconciler struct {
	client.Client
	events events.EventRecorder
}

func (r reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	widget := New("", "", "")
	if err := r.Get(ctx, request.NamespacedName, widget); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	image, _, err := unstructured.NestedString(widget.Object, "spec", "image")
	if err != nil {
		return ctrl.Result{}, err
	}
	d := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: request.Namespace, Name: request.Name}}
	result, err := ctrl.CreateOrUpdate(ctx, r, d, func() error {
		if d.Spec.Selector == nil {
			d.Spec.Template.Labels = map[string]string{"widget": request.Name}
			d.Spec.Selector = metav1.SetAsLabelSelector(d.Spec.Template.Labels)
			d.Spec.Template.Spec.Containers = []corev1.Container{{Name: "app"}}
		}
		d.Spec.Template.Spec.Containers[0].Image = image
		return ctrl.SetControllerReference(widget, d, r.Scheme())
	})
	if err != nil {
		return ctrl.Result{}, err
	}
	if result == controllerutil.OperationResultCreated {
		r.events.Eventf(widget, nil, corev1.EventTypeNormal, "Deployed", "Deploy", "Running %s", image)
	}

	status, reason := "False", "Waiting"
	if d.Status.ObservedGeneration == d.Generation && d.Status.ReadyReplicas > 0 {
		status, reason = "True", "Running"
	}
	widget.Object["status"] = map[string]any{"conditions": []any{map[string]any{
		"type": "Ready", "status": status, "reason": reason, "observedGeneration": widget.GetGeneration(),
	}}}
	return ctrl.Result{}, r.Status().Update(ctx, widget)
}
