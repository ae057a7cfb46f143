package ingress

import (
	"context"
	"time"

	kongv1 "github.com/kong/kubernetes-configuration/api/configuration/v1"
	kongv1alpha1 "github.com/kong/kubernetes-configuration/api/configuration/v1alpha1"
	kongv1beta1 "github.com/kong/kubernetes-configuration/api/configuration/v1beta1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/reconform/reconform/fakes/ingress/internal/translate"
)

func newScheme() (*runtime.Scheme, error) {
	scheme := runtime.NewScheme()
	groups := runtime.NewSchemeBuilder(
		corev1.AddToScheme, discoveryv1.AddToScheme, networkingv1.AddToScheme, gatewayv1.Install,
		kongv1.AddToScheme, kongv1beta1.AddToScheme, kongv1alpha1.AddToScheme,
	)
	return scheme, groups.AddToScheme(scheme)
}

type watchedKind struct {
	object client.Object
	list   client.ObjectList
}

func watchedKinds() []watchedKind {
	return []watchedKind{
		{&corev1.Service{}, &corev1.ServiceList{}},
		{&corev1.Secret{}, &corev1.SecretList{}},
		{&discoveryv1.EndpointSlice{}, &discoveryv1.EndpointSliceList{}},
		{&networkingv1.Ingress{}, &networkingv1.IngressList{}},
		{&gatewayv1.GatewayClass{}, &gatewayv1.GatewayClassList{}},
		{&gatewayv1.Gateway{}, &gatewayv1.GatewayList{}},
		{&gatewayv1.HTTPRoute{}, &gatewayv1.HTTPRouteList{}},
		{&kongv1.KongConsumer{}, &kongv1.KongConsumerList{}},
		{&kongv1.KongPlugin{}, &kongv1.KongPluginList{}},
		{&kongv1.KongClusterPlugin{}, &kongv1.KongClusterPluginList{}},
		{&kongv1beta1.KongConsumerGroup{}, &kongv1beta1.KongConsumerGroupList{}},
		{&kongv1alpha1.KongVault{}, &kongv1alpha1.KongVaultList{}},
	}
}

// currentInformer starts from the present state, where client-go would take a list of any age. A pass over an old
// one would take routes out of Kong, and they would stay out for as long as Kong rejects the present state.
func currentInformer(source toolscache.ListerWatcher, kind runtime.Object, resync time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
	lw := toolscache.ToListerWatcherWithContext(source)
	return toolscache.NewSharedIndexInformer(&toolscache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, o metav1.ListOptions) (runtime.Object, error) {
			if o.ResourceVersion == "0" {
				o.ResourceVersion = ""
			}
			return lw.ListWithContext(ctx, o)
		},
		WatchFuncWithContext: lw.WatchWithContext,
	}, kind, resync, indexers)
}

// readCluster copies every watched object out of the cache. The first pass waits until the cache is
// complete, so a restart never takes a Secret that it has not seen yet for a missing one.
func readCluster(ctx context.Context, cache client.Reader) (translate.Snapshot, error) {
	objects := translate.Snapshot{}
	for _, kind := range watchedKinds() {
		if err := cache.List(ctx, kind.list); err != nil {
			return nil, err
		}
		err := meta.EachListItem(kind.list, func(item runtime.Object) error {
			objects.Add(item.(client.Object))
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return objects, nil
}
