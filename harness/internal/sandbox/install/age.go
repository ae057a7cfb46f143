package install

import (
	"context"
	"fmt"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensionsclient "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset/typed/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
)

// crdAge is more than the apiserver's idea of "just created".
const crdAge = 10 * time.Second

// AgeCRDs backdates each CRD as it is established. For the sake of its peers,
// an apiserver delays by two seconds each creation of an object whose CRD is
// new. Ours has no peers.
func AgeCRDs(ctx context.Context, config *rest.Config) error {
	config = rest.CopyConfig(config)
	config.AcceptContentTypes = runtime.ContentTypeProtobuf
	client, err := apiextensionsclient.NewForConfig(config)
	if err != nil {
		return err
	}
	crds := client.CustomResourceDefinitions()
	list, err := crds.List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	watcher, err := watchtools.NewRetryWatcherWithContext(ctx, list.ResourceVersion, &cache.ListWatch{WatchFuncWithContext: crds.Watch})
	if err != nil {
		return err
	}
	go func() {
		for event := range watcher.ResultChan() {
			crd, ok := event.Object.(*apiextensionsv1.CustomResourceDefinition)
			if !ok {
				continue
			}
			for i, c := range crd.Status.Conditions {
				if c.Type == apiextensionsv1.Established && c.Status == apiextensionsv1.ConditionTrue && time.Since(c.LastTransitionTime.Time) < crdAge {
					patch := fmt.Appendf(nil, `[{"op":"test","path":"/status/conditions/%[1]d/type","value":"Established"},`+
						`{"op":"replace","path":"/status/conditions/%[1]d/lastTransitionTime","value":%[2]q}]`, i, time.Now().Add(-2*crdAge).UTC().Format(time.RFC3339))
					// A failure costs two seconds, and nothing else.
					_, _ = crds.Patch(ctx, crd.Name, types.JSONPatchType, patch, metav1.PatchOptions{}, "status")
				}
			}
		}
	}()
	return nil
}
