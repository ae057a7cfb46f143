package kcp

import (
	"context"
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/yaml"

	"github.com/reconform/reconform/harness"
)

func TestKcp(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(30 * time.Second)
	RunSpecs(t, "kcp")
}

var (
	cluster dynamic.Interface
	host    string
)

var _ = BeforeSuite(func(starting SpecContext) {
	const profile = "../../scenarios/related-resources/"
	env, err := harness.Start(starting, harness.Options{Install: []string{profile + "crd-kcp.yaml", profile + "crd-foreign.yaml"}})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(env.Stop)
	config := env.Config()
	cluster, host = dynamic.NewForConfigOrDie(config), config.Host

	ctx, cancel := context.WithCancel(context.Background())
	DeferCleanup(cancel)
	Expect(Start(ctx, config)).To(Succeed())
})

func create(ctx context.Context, gvr schema.GroupVersionResource, kind, name, fields string) *unstructured.Unstructured {
	GinkgoHelper()
	obj := &unstructured.Unstructured{}
	Expect(yaml.Unmarshal([]byte(fields), &obj.Object)).To(Succeed())
	obj.SetGroupVersionKind(gvr.GroupVersion().WithKind(kind))
	obj.SetName(name)
	obj, err := cluster.Resource(gvr).Create(ctx, obj, metav1.CreateOptions{})
	Expect(err).NotTo(HaveOccurred())
	return obj
}

// createSchema describes cluster-scoped Things with one field.
func createSchema(ctx context.Context, prefix, group, field, fieldType string) string {
	GinkgoHelper()
	return create(ctx, schemas, "APIResourceSchema", prefix+".things."+group, fmt.Sprintf(
		`spec: {group: %s, scope: Cluster, names: {kind: Thing, plural: things},
		  versions: [{name: v1, served: true, storage: true, schema: {type: object, properties: {%s: {type: %s}}}}]}`,
		group, field, fieldType)).GetName()
}

func createBoundExport(ctx context.Context, name, listed string) {
	GinkgoHelper()
	create(ctx, exports, "APIExport", name, "spec: {latestResourceSchemas: ["+listed+"]}")
	create(ctx, bindings, "APIBinding", name, "spec: {reference: {export: {name: "+name+"}}}")
}

func status(ctx context.Context, gvr schema.GroupVersionResource, name string) AsyncAssertion {
	return Eventually(func() (any, error) {
		obj, err := cluster.Resource(gvr).Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return nil, err
		}
		return obj.Object["status"], nil
	})
}

func bind(schemaName string) OmegaMatcher {
	return HaveKeyWithValue("boundResources", ConsistOf(HaveKeyWithValue("schema", HaveKeyWithValue("name", schemaName))))
}

func explain(cause string) OmegaMatcher {
	return HaveKeyWithValue("conditions", ContainElement(HaveKeyWithValue("message", ContainSubstring(cause))))
}

func patch(ctx context.Context, gvr schema.GroupVersionResource, name string, patchType types.PatchType, body string) error {
	_, err := cluster.Resource(gvr).Patch(ctx, name, patchType, []byte(body), metav1.PatchOptions{})
	return err
}

var _ = Describe("the kcp fake", func() {
	It("serves a schema for as long as it is listed", func(ctx context.Context) {
		things := schema.GroupVersionResource{Group: "a.test", Version: "v1", Resource: "things"}
		first, second := createSchema(ctx, "v1", "a.test", "size", "string"), createSchema(ctx, "v2", "a.test", "shape", "string")
		createBoundExport(ctx, "a", first)
		status(ctx, bindings, "a").Should(bind(first))
		Expect(create(ctx, things, "Thing", "one", "{size: big, shape: round}").Object).To(And(HaveKey("size"), Not(HaveKey("shape"))))

		Expect(patch(ctx, exports, "a", types.MergePatchType, `{"spec":{"latestResourceSchemas":["`+second+`"]}}`)).To(Succeed())
		status(ctx, bindings, "a").Should(bind(second))
		Eventually(func() (*unstructured.Unstructured, error) {
			return cluster.Resource(things).Patch(ctx, "one", types.MergePatchType, []byte(`{"shape":"round"}`), metav1.PatchOptions{})
		}).Should(HaveField("Object", HaveKey("shape")))

		Expect(cluster.Resource(exports).Delete(ctx, "a", metav1.DeleteOptions{})).To(Succeed())
		Eventually(func() error {
			_, err := cluster.Resource(crds).Get(ctx, "things.a.test", metav1.GetOptions{})
			return err
		}).Should(MatchError(apierrors.IsNotFound, "IsNotFound"))
	})

	It("says why a listed schema is not served", func(ctx context.Context) {
		createBoundExport(ctx, "b-missing", "v1.nothings.b.test")
		status(ctx, bindings, "b-missing").Should(explain("no such APIResourceSchema"))

		createBoundExport(ctx, "b-invalid", createSchema(ctx, "v1", "b.test", "size", "enormous"))
		status(ctx, bindings, "b-invalid").Should(explain(`Unsupported value: "enormous"`))

		createBoundExport(ctx, "c-first", createSchema(ctx, "v1", "c.test", "size", "string"))
		createBoundExport(ctx, "c-second", createSchema(ctx, "v2", "c.test", "shape", "string"))
		status(ctx, bindings, "c-second").Should(explain("v1.things.c.test already serves"))
	})

	It("leaves an installed CRD as it is", func(ctx context.Context) {
		const name = "v1.tickets.helpdesk.example.com"
		create(ctx, schemas, "APIResourceSchema", name, `spec: {group: helpdesk.example.com, scope: Namespaced,
		  names: {kind: Ticket, plural: tickets}, versions: [{name: v1, served: true, storage: true, schema: {type: object}}]}`)
		createBoundExport(ctx, "d", name)
		status(ctx, bindings, "d").Should(bind(name))
		crd, err := cluster.Resource(crds).Get(ctx, crdName(name), metav1.GetOptions{})
		Expect(err).NotTo(HaveOccurred())
		Expect(crd.GetGeneration()).To(BeEquivalentTo(1))
	})

	It("readies a slice and a binding once their export exists", func(ctx context.Context) {
		create(ctx, endpointSlices, "APIExportEndpointSlice", "e", "spec: {export: {name: e}}")
		create(ctx, bindings, "APIBinding", "e", "spec: {reference: {export: {name: e}}}")
		status(ctx, endpointSlices, "e").Should(HaveKeyWithValue("endpoints", BeEmpty()))
		status(ctx, bindings, "e").Should(explain("there is no APIExport e"))

		create(ctx, exports, "APIExport", "e", "spec: {}")
		status(ctx, exports, "e").Should(HaveKeyWithValue("identityHash", HaveLen(64)))
		status(ctx, endpointSlices, "e").Should(HaveKeyWithValue("endpoints", ConsistOf(HaveKeyWithValue("url", host))))
		status(ctx, bindings, "e").Should(HaveKeyWithValue("conditions", ContainElement(map[string]any{"type": "Ready", "status": "True"})))
	})

	It("has CRDs that refuse an edited schema, a repeated claim, and a foreign one with no identity", func(ctx context.Context) {
		name := createSchema(ctx, "v1", "f.test", "size", "string")
		Expect(patch(ctx, schemas, name, types.JSONPatchType, `[{"op":"replace","path":"/spec/versions/0/schema/properties/size/type","value":"integer"}]`)).
			To(MatchError(ContainSubstring("immutable")))

		create(ctx, exports, "APIExport", "f", "spec: {}")
		Expect(patch(ctx, exports, "f", types.MergePatchType, `{"spec":{"permissionClaims":[{"resource":"a","all":true},{"resource":"a","all":true,"identityHash":"b"}]}}`)).
			To(MatchError(ContainSubstring("Duplicate value")))
		Expect(patch(ctx, exports, "f", types.MergePatchType, `{"spec":{"permissionClaims":[{"group":"apps","resource":"deployments","all":true}]}}`)).
			To(MatchError(ContainSubstring("identityHash is required")))
	})
})
