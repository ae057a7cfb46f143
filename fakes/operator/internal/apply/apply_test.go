package apply_test

import (
	"context"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconform/reconform/fakes/operator/internal/apply"
	"github.com/reconform/reconform/fakes/operator/internal/merge"
)

var _ = Describe("Apply", func() {
	var namespace string
	BeforeEach(func(ctx SpecContext) { namespace = newNamespace(ctx) })

	object := func(kind, fields string) *unstructured.Unstructured {
		o := &unstructured.Unstructured{}
		Expect(yaml.Unmarshal([]byte(fields), &o.Object)).To(Succeed())
		o.SetAPIVersion("v1")
		o.SetKind(kind)
		o.SetNamespace(namespace)
		o.SetName("subject")
		return o
	}
	edit := func(ctx context.Context, o *unstructured.Unstructured, patch string) *unstructured.Unstructured {
		edited := o.DeepCopy()
		Expect(thirdParty.Patch(ctx, edited, client.RawPatch(types.MergePatchType, []byte(patch)))).To(Succeed())
		return edited
	}
	ownedBy := func(name string, o *unstructured.Unstructured) *unstructured.Unstructured {
		o.SetOwnerReferences([]metav1.OwnerReference{{APIVersion: "example.test/v1", Kind: "Owner", Name: name, UID: types.UID(name), Controller: new(true)}})
		return o
	}

	DescribeTable("leaves an object alone whose base is no JSON object", func(ctx SpecContext, base string) {
		before := edit(ctx, mustApply(ctx, object("ConfigMap", `data: {a: "1"}`)),
			fmt.Sprintf(`{"metadata":{"annotations":{%q:%s}}}`, apply.BaseAnnotation, base))
		_, err := applier.Apply(ctx, object("ConfigMap", `data: {a: "2"}`), apply.Fallback{})
		Expect(err).To(MatchError(apply.ErrNoBase))
		Expect(fetch(ctx, before)).To(Equal(before))
	},
		Entry("missing", `null`), Entry("empty", `""`), Entry("cut short", `"{\"data\":"`),
		Entry("null", `"null"`), Entry("a list", `"[]"`),
	)

	It("prefers a rebuilt base to re-creation", func(ctx SpecContext) {
		old := object("ConfigMap", `data: {a: "1", b: "2"}`)
		before := edit(ctx, mustApply(ctx, old), `{"metadata":{"annotations":null},"data":{"foreign":"3"}}`)
		rebuild := func(context.Context, *unstructured.Unstructured) (merge.Object, error) { return old.Object, nil }
		after, err := applier.Apply(ctx, object("ConfigMap", `data: {a: "1"}`), apply.Fallback{Rebuild: rebuild, Recreate: true})
		Expect(err).NotTo(HaveOccurred())
		Expect(after.GetUID()).To(Equal(before.GetUID()))
		Expect(after.Object["data"]).To(Equal(merge.Object{"a": "1", "foreign": "3"}))
	})

	It("does not re-create because the rebuilding met a passing error", func(ctx SpecContext) {
		before := edit(ctx, mustApply(ctx, object("ConfigMap", `data: {a: "1"}`)), `{"metadata":{"annotations":null}}`)
		rebuild := func(context.Context, *unstructured.Unstructured) (merge.Object, error) {
			return nil, context.DeadlineExceeded
		}
		_, err := applier.Apply(ctx, object("ConfigMap", `data: {a: "2"}`), apply.Fallback{Rebuild: rebuild, Recreate: true})
		Expect(err).To(MatchError(context.DeadlineExceeded))
		Expect(fetch(ctx, before)).To(Equal(before))
	})

	It("re-creates an object only after its finalizer has let it go", func(ctx SpecContext) {
		before := edit(ctx, mustApply(ctx, object("ConfigMap", `data: {a: "1"}`)), `{"metadata":{"annotations":null,"finalizers":["example.test/hold"]}}`)
		manifest := object("ConfigMap", `data: {b: "2"}`)
		for range 2 {
			_, err := applier.Apply(ctx, manifest, apply.Fallback{Recreate: true})
			Expect(err).To(MatchError(apply.ErrTerminating))
		}
		edit(ctx, before, `{"metadata":{"finalizers":null}}`)
		after := mustApply(ctx, manifest)
		Expect(after.GetUID()).NotTo(Equal(before.GetUID()))
		Expect(after.Object["data"]).To(Equal(merge.Object{"b": "2"}))
	})

	It("never touches the object of another controller", func(ctx SpecContext) {
		theirs := ownedBy("them", object("ConfigMap", `data: {a: "1"}`))
		Expect(thirdParty.Create(ctx, theirs)).To(Succeed())
		_, err := applier.Apply(ctx, ownedBy("us", object("ConfigMap", `data: {a: "2"}`)), apply.Fallback{Recreate: true})
		Expect(err).To(MatchError(apply.ErrForeign))
		Expect(fetch(ctx, theirs)).To(Equal(theirs))
	})

	It("refuses a mistyped field, on create and on patch", func(ctx SpecContext) {
		for range 2 {
			_, err := applier.Apply(ctx, object("ConfigMap", `dta: {a: "1"}`), apply.Fallback{})
			Expect(err).To(And(Satisfy(apply.Rejected), MatchError(ContainSubstring(`unknown field "dta"`))))
			mustApply(ctx, object("ConfigMap", `data: {a: "1"}`))
		}
	})

	It("keeps a Secret's values out of its base, and still removes a dropped key", func(ctx SpecContext) {
		live := mustApply(ctx, object("Secret", `{stringData: {a: hunter2}, data: {b: c3dvcmRmaXNo}}`))
		Expect(live.GetAnnotations()[apply.BaseAnnotation]).NotTo(MatchRegexp("hunter2|aHVudGVyMg|c3dvcmRmaXNo"))
		Expect(mustApply(ctx, object("Secret", `stringData: {c: x}`)).Object["data"]).To(Equal(merge.Object{"c": "eA=="}))
	})

	It("still tells list entries apart in the base of a large manifest", func(ctx SpecContext) {
		pod := func(env string) *unstructured.Unstructured {
			return object("PodTemplate", fmt.Sprintf(`template: {spec: {containers: [{name: app, image: app, args: [%s], env: [%s]}]}}`, strings.Repeat("x", 300_000), env))
		}
		mustApply(ctx, pod(`{name: A}, {name: B}`))
		containers, _, _ := unstructured.NestedSlice(mustApply(ctx, pod(`{name: B}`)).Object, "template", "spec", "containers")
		Expect(containers[0].(merge.Object)["env"]).To(Equal([]any{merge.Object{"name": "B"}}))
	})
})
