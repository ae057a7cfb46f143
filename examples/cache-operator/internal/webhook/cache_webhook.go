// Package webhook defaults, validates and converts Caches.
package webhook

import (
	"cmp"
	"context"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	cachev1 "github.com/reconform/reconform/examples/cache-operator/api/v1"
)

const defaultImage = "valkey/valkey:8"

// +kubebuilder:webhook:path=/mutate-example-com-v1-cache,mutating=true,failurePolicy=fail,sideEffects=None,groups=example.com,resources=caches,verbs=create;update,versions=v1,name=default.caches.example.com,admissionReviewVersions=v1
// +kubebuilder:webhook:path=/validate-example-com-v1-cache,mutating=false,failurePolicy=fail,sideEffects=None,groups=example.com,resources=caches,verbs=create;update,versions=v1,name=validate.caches.example.com,admissionReviewVersions=v1

// SetupWithManager registers the admission webhooks and, since Cache is a hub, the conversion webhook.
func SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewWebhookManagedBy(mgr, &cachev1.Cache{}).WithDefaulter(caches{}).WithValidator(caches{}).Complete()
}

type caches struct{}

func (caches) Default(_ context.Context, cache *cachev1.Cache) error {
	cache.Spec.Image = cmp.Or(cache.Spec.Image, defaultImage)
	return nil
}

func (caches) ValidateCreate(_ context.Context, cache *cachev1.Cache) (admission.Warnings, error) {
	return nil, validate(cache)
}

func (caches) ValidateUpdate(_ context.Context, _, cache *cachev1.Cache) (admission.Warnings, error) {
	return nil, validate(cache)
}

func (caches) ValidateDelete(context.Context, *cachev1.Cache) (admission.Warnings, error) {
	return nil, nil
}

// validate refuses what Kubernetes would refuse in the Cache's children.
func validate(cache *cachev1.Cache) error {
	errs := apivalidation.ValidateAnnotations(cache.Spec.Service.Annotations, field.NewPath("spec", "service", "annotations"))
	for _, message := range validation.IsDNS1035Label(cache.Name) {
		errs = append(errs, field.Invalid(field.NewPath("metadata", "name"), cache.Name, message))
	}
	if r := cache.Spec.Resources; r != nil {
		path := field.NewPath("spec", "resources")
		errs = slices.Concat(errs, validateAmounts(r.Limits, nil, path.Child("limits")), validateAmounts(r.Requests, r.Limits, path.Child("requests")))
	}
	if len(errs) > 0 {
		return apierrors.NewInvalid(cachev1.GroupVersion.WithKind("Cache").GroupKind(), cache.Name, errs)
	}
	return nil
}

func validateAmounts(amounts, limits corev1.ResourceList, path *field.Path) (errs field.ErrorList) {
	for _, name := range slices.Sorted(maps.Keys(amounts)) {
		amount, at := amounts[name], path.Key(string(name))
		switch limit, limited := limits[name]; {
		case name != corev1.ResourceCPU && name != corev1.ResourceMemory:
			errs = append(errs, field.NotSupported(at, name, []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory}))
		case amount.Sign() < 0:
			errs = append(errs, field.Invalid(at, amount.String(), "must not be negative"))
		case limited && amount.Cmp(limit) > 0:
			errs = append(errs, field.Invalid(at, amount.String(), "must not exceed the limit"))
		}
	}
	return errs
}
