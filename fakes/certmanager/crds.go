package certmanager

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"
)

// crdText leaves the schema open, so that objects written for any release of cert-manager are stored whole.
// It has the limit on a commonName, because operators that build one from an instance's name run into that.
const crdText = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[2]s.cert-manager.io}
spec:
  group: cert-manager.io
  names: {kind: %[1]s, plural: %[2]s, shortNames: [%[4]s], categories: [cert-manager]}
  scope: %[3]s
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-preserve-unknown-fields: true
        properties:
          spec:
            type: object
            x-kubernetes-preserve-unknown-fields: true
            properties: {commonName: {type: string, maxLength: 64}}
    additionalPrinterColumns:
    - {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
`

func installCRDs(ctx context.Context, raw rest.Interface) error {
	client := dynamic.New(raw)
	var group errgroup.Group
	for _, k := range []struct{ kind, scope, shortNames string }{
		{"Certificate", "Namespaced", "cert, certs"}, {"CertificateRequest", "Namespaced", "cr, crs"},
		{"Issuer", "Namespaced", "iss"}, {"ClusterIssuer", "Cluster", "ciss"},
	} {
		group.Go(func() error {
			crd, plural := &unstructured.Unstructured{}, strings.ToLower(k.kind)+"s"
			if err := yaml.Unmarshal(fmt.Appendf(nil, crdText, k.kind, plural, k.scope, k.shortNames), crd); err != nil {
				return err
			}
			if _, err := client.Resource(crds).Create(ctx, crd, metav1.CreateOptions{}); err != nil && !apierrors.IsAlreadyExists(err) {
				return err
			}
			return awaitDiscovery(ctx, raw, plural)
		})
	}
	return group.Wait()
}

// awaitDiscovery returns when clients can find a resource, which is some time after it is first served.
func awaitDiscovery(ctx context.Context, raw rest.Interface, resource string) error {
	var unserved error
	err := wait.PollUntilContextTimeout(ctx, 10*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		var list metav1.APIResourceList
		var body []byte
		if body, unserved = raw.Get().AbsPath("/apis", version.String()).DoRaw(ctx); unserved == nil {
			unserved = json.Unmarshal(body, &list)
		}
		return slices.ContainsFunc(list.APIResources, func(r metav1.APIResource) bool { return r.Name == resource }), nil
	})
	return errors.Join(unserved, err)
}
