package cluster_test

import (
	"context"
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/yaml"
)

const hold = "example.com/hold"

// A world is one spec's namespace, and the objects that the spec made.
type world struct {
	client.Client
	ctx       context.Context
	cfg       *rest.Config
	namespace *corev1.Namespace
	made      []client.Object
}

func newWorld(cfg *rest.Config) *world {
	GinkgoHelper()
	scheme := runtime.NewScheme()
	Expect(clientgoscheme.AddToScheme(scheme)).To(Succeed())
	Expect(apiextensionsv1.AddToScheme(scheme)).To(Succeed())
	cfg = rest.CopyConfig(cfg)
	cfg.WarningHandlerWithContext = rest.NoWarnings{}
	c, err := client.New(cfg, client.Options{Scheme: scheme})
	Expect(err).NotTo(HaveOccurred())
	w := &world{ctx: context.Background(), cfg: cfg, namespace: &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "spec-"}}}
	Expect(c.Create(w.ctx, w.namespace)).To(Succeed())
	w.Client = client.NewNamespacedClient(c, w.namespace.Name)
	return w
}

func installCRD(cfg *rest.Config, kind string) *apiextensionsv1.CustomResourceDefinition {
	GinkgoHelper()
	plural := strings.ToLower(kind) + "s"
	crd := parse[apiextensionsv1.CustomResourceDefinition](`
metadata: {name: %[1]s.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: %[2]s, plural: %[1]s}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}`, plural, kind)
	scheme := runtime.NewScheme()
	Expect(apiextensionsv1.AddToScheme(scheme)).To(Succeed())
	_, err := envtest.InstallCRDs(cfg, envtest.CRDInstallOptions{Scheme: scheme, CRDs: []*apiextensionsv1.CustomResourceDefinition{crd}, MaxTime: patience})
	Expect(err).NotTo(HaveOccurred())
	return crd
}

func parse[T any](format string, args ...any) *T {
	GinkgoHelper()
	var value T
	Expect(yaml.UnmarshalStrict(fmt.Appendf(nil, format, args...), &value)).To(Succeed())
	return &value
}

// create makes an object from YAML.
func create[T any, P interface {
	*T
	client.Object
}](w *world, format string, args ...any) P {
	GinkgoHelper()
	o := P(parse[T](format, args...))
	Expect(w.Create(w.ctx, o)).To(Succeed())
	w.made = append(w.made, o)
	return o
}

// live returns a function for Eventually that reads an object afresh.
func live[T any, P interface {
	*T
	client.Object
}](w *world, o P) func() (P, error) {
	return func() (P, error) {
		fresh := P(new(T))
		fresh.GetObjectKind().SetGroupVersionKind(o.GetObjectKind().GroupVersionKind())
		return fresh, w.Get(w.ctx, client.ObjectKeyFromObject(o), fresh)
	}
}

type option func(*unstructured.Unstructured)

// add makes an object that needs nothing but metadata.
func (w *world) add(kind, name string, options ...option) *unstructured.Unstructured {
	GinkgoHelper()
	o := &unstructured.Unstructured{}
	o.SetKind(kind)
	o.SetName(name)
	switch kind {
	case "ConfigMap", "Secret":
		o.SetAPIVersion("v1")
	case "Lease":
		o.SetAPIVersion("coordination.k8s.io/v1")
	case "ClusterRole":
		o.SetAPIVersion("rbac.authorization.k8s.io/v1")
		o.SetName(w.namespace.Name + "-" + name)
	default:
		o.SetAPIVersion("example.com/v1")
	}
	for _, apply := range options {
		apply(o)
	}
	Expect(w.Create(w.ctx, o)).To(Succeed())
	w.made = append(w.made, o)
	return o
}

func referenceTo(owner client.Object, blocks bool) metav1.OwnerReference {
	apiVersion, kind := owner.GetObjectKind().GroupVersionKind().ToAPIVersionAndKind()
	return metav1.OwnerReference{APIVersion: apiVersion, Kind: kind, Name: owner.GetName(), UID: owner.GetUID(), BlockOwnerDeletion: &blocks}
}

func naming(ref metav1.OwnerReference) option {
	return func(o *unstructured.Unstructured) { o.SetOwnerReferences(append(o.GetOwnerReferences(), ref)) }
}
func ownedBy(owner client.Object) option  { return naming(referenceTo(owner, false)) }
func blocking(owner client.Object) option { return naming(referenceTo(owner, true)) }
func held(o *unstructured.Unstructured)   { o.SetFinalizers([]string{hold}) }

func (w *world) patch(o client.Object, format string, args ...any) {
	GinkgoHelper()
	patch, err := yaml.YAMLToJSON(fmt.Appendf(nil, format, args...))
	Expect(err).NotTo(HaveOccurred())
	Expect(w.Patch(w.ctx, o, client.RawPatch(types.MergePatchType, patch))).To(Succeed())
}

func (w *world) release(o client.Object) {
	GinkgoHelper()
	w.patch(o, `metadata: {finalizers: null}`)
}

func (w *world) remove(o client.Object, policy metav1.DeletionPropagation) {
	GinkgoHelper()
	Expect(w.Delete(w.ctx, o, client.PropagationPolicy(policy))).To(Succeed())
}

func (w *world) exists(o client.Object) bool {
	GinkgoHelper()
	err := w.Get(w.ctx, client.ObjectKeyFromObject(o), o.DeepCopyObject().(client.Object))
	Expect(client.IgnoreNotFound(err)).To(Succeed())
	return !apierrors.IsNotFound(err)
}

// state describes what is left of the objects that the spec made, a line each.
func (w *world) state() ([]string, error) {
	var lines []string
	short := func(name string) string { return strings.TrimPrefix(name, w.namespace.Name+"-") }
	for _, made := range w.made {
		o := &metav1.PartialObjectMetadata{}
		gvk, err := w.GroupVersionKindFor(made)
		if err != nil {
			return nil, err
		}
		o.SetGroupVersionKind(gvk)
		if err := w.Get(w.ctx, client.ObjectKeyFromObject(made), o); apierrors.IsNotFound(err) || err == nil && o.UID != made.GetUID() {
			continue
		} else if err != nil {
			return nil, err
		}
		line := short(o.Name)
		for _, ref := range o.OwnerReferences {
			line += " <" + short(ref.Name)
		}
		if o.DeletionTimestamp != nil {
			line += " waits for " + strings.Join(slices.Sorted(slices.Values(o.Finalizers)), ", ")
		}
		lines = append(lines, line)
	}
	return lines, nil
}

// settlesOn expects a state, and expects it still after the collector has dealt with later work.
func (w *world) settlesOn(lines ...string) {
	GinkgoHelper()
	Eventually(w.state).WithTimeout(patience).Should(ConsistOf(lines))
	canary := w.add("ClusterRole", "canary", naming(metav1.OwnerReference{APIVersion: "v1", Kind: "Namespace", Name: "never", UID: "never"}))
	w.made = w.made[:len(w.made)-1]
	Eventually(w.exists).WithArguments(canary).WithTimeout(patience).Should(BeFalse())
	Expect(w.state()).To(ConsistOf(lines))
}
