package services

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/internal/webhook"
)

// Hook is an admission or conversion webhook that is called through a Service.
type Hook struct {
	// Owner is the webhook configuration or the CRD.
	Owner   *unstructured.Unstructured
	Service types.NamespacedName
	Port    int32
	// Optional means that the apiserver does without it: its failures are ignored, or its CRD has one version.
	Optional bool

	clientConfig map[string]any
}

// HooksOf lists the webhooks that an object declares.
func HooksOf(object *unstructured.Unstructured) []Hook {
	var hooks []Hook
	for i, config := range webhook.ClientConfigs(object) {
		name, found, _ := unstructured.NestedString(config, "service", "name")
		namespace, _, _ := unstructured.NestedString(config, "service", "namespace")
		port, _, _ := unstructured.NestedInt64(config, "service", "port")
		if found {
			hooks = append(hooks, Hook{object, types.NamespacedName{Namespace: namespace, Name: name}, cmp.Or(int32(port), 443), isOptional(object, i), config})
		}
	}
	return hooks
}

func isOptional(object *unstructured.Unstructured, i int) bool {
	if hooks, ok := object.Object["webhooks"].([]any); ok {
		hook, _ := hooks[i].(map[string]any)
		return hook["failurePolicy"] == string(admissionv1.Ignore)
	}
	versions, _, _ := unstructured.NestedFieldNoCopy(object.Object, "spec", "versions")
	list, _ := versions.([]any)
	return len(list) < 2
}

func (h Hook) String() string { return h.Owner.GetKind() + " " + h.Owner.GetName() }

// Unserved words a warning.
func (h Hook) Unserved() string {
	return fmt.Sprintf("%s calls Service %s, and nothing runs behind it", h, h.Service)
}

// CA is the caBundle.
func (h Hook) CA() []byte {
	encoded, _ := h.clientConfig["caBundle"].(string)
	bundle, _ := base64.StdEncoding.DecodeString(encoded) // What is no base64 holds no certificate.
	return bundle
}

// HasCA is false for a caBundle that is missing or is a placeholder, such as kubebuilder's "Cg==".
func (h Hook) HasCA() bool { return strings.Contains(string(h.CA()), "BEGIN CERTIFICATE") }

// SetCA changes the caBundle in Owner. Nil removes it.
func (h Hook) SetCA(pem []byte) {
	if h.clientConfig["caBundle"] = base64.StdEncoding.EncodeToString(pem); pem == nil {
		delete(h.clientConfig, "caBundle")
	}
}

// Route is a registered webhook and what stands behind it.
type Route struct {
	Hook
	// Backend is nil if nothing does. Target is its port.
	Backend Backend
	Target  corev1.ServicePort
	// External means an ExternalName Service, behind which the user may run something.
	External bool
}

// Routes lists the webhooks that are registered now.
func (p *Proxy) Routes(ctx context.Context) ([]Route, error) {
	var routes []Route
	for _, resource := range []schema.GroupVersionResource{
		admissionv1.SchemeGroupVersion.WithResource("mutatingwebhookconfigurations"),
		admissionv1.SchemeGroupVersion.WithResource("validatingwebhookconfigurations"),
		apiextensionsv1.SchemeGroupVersion.WithResource("customresourcedefinitions"),
	} {
		list, err := p.client.Resource(resource).List(ctx, metav1.ListOptions{})
		if err != nil {
			return nil, err
		}
		for i := range list.Items {
			for _, hook := range HooksOf(&list.Items[i]) {
				if n := len(routes); n > 0 && routes[n-1].Service == hook.Service && routes[n-1].Port == hook.Port {
					same := routes[n-1]
					same.Hook = hook
					routes = append(routes, same)
					continue
				}
				route, err := p.route(ctx, hook)
				if err != nil {
					return nil, err
				}
				routes = append(routes, route)
			}
		}
	}
	return routes, nil
}

func (p *Proxy) route(ctx context.Context, hook Hook) (Route, error) {
	route := Route{Hook: hook}
	services := p.client.Resource(corev1.SchemeGroupVersion.WithResource("services")).Namespace(hook.Service.Namespace)
	service, err := apiclient.Get[corev1.Service](ctx, services, hook.Service.Name)
	if apierrors.IsNotFound(err) {
		return route, nil
	} else if err != nil {
		return route, err
	}
	route.External = service.Spec.Type == corev1.ServiceTypeExternalName
	if i := slices.IndexFunc(service.Spec.Ports, func(p corev1.ServicePort) bool { return p.Port == hook.Port }); i >= 0 {
		route.Backend, route.Target = p.behind(service), service.Spec.Ports[i]
	}
	return route, nil
}

// Unserved describes each webhook configuration or CRD that calls a Service with nothing behind it.
func (p *Proxy) Unserved(ctx context.Context) ([]string, error) {
	routes, err := p.Routes(ctx)
	var unserved []string
	for _, r := range routes {
		if r.Backend == nil && !r.External {
			unserved = append(unserved, r.Unserved())
		}
	}
	return slices.Compact(unserved), err
}
