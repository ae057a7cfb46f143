package control

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	storagev1 "k8s.io/api/storage/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/gentype"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
)

// An API makes clients with a private scheme. client-go's own clients read its
// global one, to which a user's test in this process may be adding types.
type API struct {
	Metadata  metadata.Interface
	Discovery *discovery.DiscoveryClient

	scheme *runtime.Scheme
	groups map[schema.GroupVersion]rest.Interface
}

// NewAPI returns the clients for an apiserver.
func NewAPI(cfg *rest.Config) (*API, error) {
	a := &API{scheme: runtime.NewScheme(), groups: map[schema.GroupVersion]rest.Interface{}}
	builder := runtime.NewSchemeBuilder(
		corev1.AddToScheme, appsv1.AddToScheme, batchv1.AddToScheme, discoveryv1.AddToScheme, apiextensionsv1.AddToScheme,
		autoscalingv1.AddToScheme, autoscalingv2.AddToScheme, coordinationv1.AddToScheme, policyv1.AddToScheme, rbacv1.AddToScheme,
		storagev1.AddToScheme, authenticationv1.AddToScheme, admissionv1.AddToScheme)
	if err := builder.AddToScheme(a.scheme); err != nil {
		return nil, err
	}
	connection, err := rest.HTTPClientFor(cfg)
	if err != nil {
		return nil, err
	}
	if a.Metadata, err = metadata.NewForConfigAndClient(cfg, connection); err != nil {
		return nil, err
	}

	cfg = rest.CopyConfig(cfg)
	cfg.NegotiatedSerializer = serializer.NewCodecFactory(a.scheme).WithoutConversion()
	cfg.ContentType, cfg.AcceptContentTypes = runtime.ContentTypeProtobuf, ""
	for _, gv := range a.scheme.PrioritizedVersionsAllGroups() {
		cfg.GroupVersion, cfg.APIPath = &gv, "/apis"
		if gv.Group == "" {
			cfg.APIPath = "/api"
		}
		if a.groups[gv], err = rest.RESTClientForConfigAndClient(cfg, connection); err != nil {
			return nil, err
		}
	}
	cfg.GroupVersion, cfg.APIPath, cfg.ContentType = nil, "", runtime.ContentTypeJSON
	root, err := rest.UnversionedRESTClientForConfigAndClient(cfg, connection)
	a.Discovery = discovery.NewDiscoveryClient(root)
	return a, err
}

// A Client reads and writes one kind. Its lists are of that kind's list type.
type Client[T Object] = *gentype.ClientWithList[T, runtime.Object]

// ClientFor returns the client for a resource of the group that example, an
// empty object, belongs to. The empty namespace stands for all, or none.
func ClientFor[T Object](a *API, example T, resource, namespace string) Client[T] {
	kinds, _, err := a.scheme.ObjectKinds(example)
	if err != nil {
		panic(err) // NewAPI lacks the group
	}
	kind := kinds[0]
	return gentype.NewClientWithList(resource, a.groups[kind.GroupVersion()], runtime.NewParameterCodec(a.scheme), namespace,
		func() T { return example.DeepCopyObject().(T) },
		func() runtime.Object {
			list, _ := a.scheme.New(kind.GroupVersion().WithKind(kind.Kind + "List")) // each kind has one
			return list
		})
}
