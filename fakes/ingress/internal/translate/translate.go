// Package translate turns Kubernetes objects into Kong's declarative configuration. It is a pure function of its input.
package translate

import (
	"fmt"
	"slices"

	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/reconform/reconform/fakes/ingress/internal/source"
)

// Translator says which objects are this controller's.
type Translator struct {
	IngressClass      string
	GatewayController gatewayv1.GatewayController
}

// Result is a document and the account of how it was made.
type Result struct {
	Document Document
	// Roots are the objects that this controller is in charge of. Others come in only when a root uses them.
	Roots []client.Object
	// Problems are what could not be translated. The rest is in the document all the same.
	Problems []source.Problem
	// Routes says more about each HTTPRoute among the roots.
	Routes map[source.Ref]*RouteReport

	users map[source.Ref][]source.Ref
}

// Affected returns the objects that have the problems, and the roots that use those.
func (r *Result) Affected(problems []source.Problem) sets.Set[source.Ref] {
	affected := sets.New[source.Ref]()
	for _, p := range problems {
		affected.Insert(p.Object).Insert(r.users[p.Object]...)
	}
	return affected
}

type translation struct {
	Translator
	*Result
	objects  Snapshot
	leaveOut sets.Set[source.Ref]
	slices   map[client.ObjectKey][]*discoveryv1.EndpointSlice
	services map[string]*Service
	// certificates holds the IDs of those in the document, and hosts the ID of each SNI's.
	certificates sets.Set[string]
	hosts        map[string]string
}

// Translate makes the document for the snapshot, without the roots in leaveOut.
func (tr Translator) Translate(objects Snapshot, leaveOut sets.Set[source.Ref]) *Result {
	t := &translation{
		Translator: tr, objects: objects, leaveOut: leaveOut, slices: slicesByService(objects),
		Result:   &Result{Routes: map[source.Ref]*RouteReport{}, users: map[source.Ref][]source.Ref{}},
		services: map[string]*Service{}, certificates: sets.New[string](), hosts: map[string]string{},
	}
	t.addIngresses()
	t.addHTTPRoutes()
	t.addConsumerGroups()
	t.addConsumers()
	t.addGlobalPlugins()
	t.addVaults()
	return t.Result
}

// rootsOf takes charge of the objects of a kind that are of the controller's ingress class.
func rootsOf[T client.Object](t *translation) []T {
	return slices.DeleteFunc(All[T](t.objects), func(obj T) bool { return !t.inClass(obj) || !t.claim(obj) })
}

func (t *translation) inClass(obj client.Object) bool {
	if ingress, ok := obj.(*networkingv1.Ingress); ok && ingress.Spec.IngressClassName != nil {
		return *ingress.Spec.IngressClassName == t.IngressClass
	}
	return obj.GetAnnotations()["kubernetes.io/ingress.class"] == t.IngressClass
}

// claim makes the object a root, unless it is on its way out or is to be left out.
func (t *translation) claim(obj client.Object) bool {
	if obj.GetDeletionTimestamp() != nil || t.leaveOut.Has(source.Of(obj)) {
		return false
	}
	t.Roots = append(t.Roots, obj)
	return true
}

// use records that a root's entities depend on another object.
func (t *translation) use(root, obj client.Object) {
	t.users[source.Of(obj)] = append(t.users[source.Of(obj)], source.Of(root))
}

func (t *translation) fail(obj client.Object, format string, args ...any) {
	t.Problems = append(t.Problems, source.Problem{Object: source.Of(obj), Message: fmt.Sprintf(format, args...)})
}
