package policy

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
)

// scaleOf reads the scale subresource of an object of any kind, and returns its path too.
func scaleOf(ctx context.Context, api *control.API, namespace, apiVersion, kind, name string) (scale autoscalingv1.Scale, at string, err error) {
	served, err := api.Discovery.ServerResourcesForGroupVersionWithContext(ctx, apiVersion)
	if err != nil {
		return scale, "", err
	}
	i := slices.IndexFunc(served.APIResources, func(r metav1.APIResource) bool { return r.Kind == kind && !strings.Contains(r.Name, "/") })
	if i < 0 {
		return scale, "", fmt.Errorf("%s has no kind %s", apiVersion, kind)
	}
	resource := served.APIResources[i].Name
	if !slices.ContainsFunc(served.APIResources, func(r metav1.APIResource) bool { return r.Name == resource+"/scale" }) {
		gv, _ := schema.ParseGroupVersion(apiVersion) // discovery has accepted it
		return scale, "", fmt.Errorf("%s does not implement the scale subresource", gv.WithResource(resource).GroupResource())
	}
	root := "/apis"
	if apiVersion == "v1" {
		root = "/api"
	}
	at = path.Join(root, apiVersion, "namespaces", namespace, resource, name, "scale")
	err = api.Discovery.RESTClient().Get().AbsPath(at).Do(ctx).Into(&scale)
	return scale, at, err
}
