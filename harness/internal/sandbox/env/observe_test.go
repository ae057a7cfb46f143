package env_test

import (
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensions "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset/typed/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/metadata"

	"github.com/reconform/reconform/harness/internal/observe/trace"
)

var _ = Describe("The record of a subject", func() {
	var s *stage
	BeforeEach(func(ctx SpecContext) { s = newStage(ctx, "") })
	subjectWrites := func() []trace.Write {
		return slices.DeleteFunc(s.Trace.Writes(), func(w trace.Write) bool { return !w.BySubject() })
	}
	ownedBy := func(owner *corev1.ConfigMap, name string) metav1.ObjectMeta {
		reference := metav1.OwnerReference{APIVersion: "v1", Kind: "ConfigMap", Name: owner.Name, UID: owner.UID}
		return metav1.ObjectMeta{Name: name, OwnerReferences: []metav1.OwnerReference{reference}}
	}

	It("has what it missed, what it wanted of containers, and the number of its requests", func(ctx SpecContext) {
		core, began := s.subject.CoreV1(), time.Now()
		got(s.create(ctx, s.driver, "there"))
		got(s.maps(s.subject).Get(ctx, "there", metav1.GetOptions{}))
		Expect(errorOf(s.maps(s.subject).Get(ctx, "absent", metav1.GetOptions{}))).NotTo(Succeed())
		Expect(errorOf(s.subject.CoordinationV1().Leases(s.Namespace).Get(ctx, "lock", metav1.GetOptions{}))).NotTo(Succeed())
		got(s.maps(s.subject).Watch(ctx, metav1.ListOptions{})).Stop()
		exec := core.RESTClient().Post().Namespace(s.Namespace).Resource("pods").Name("db-0").SubResource("exec")
		Expect(exec.Do(ctx).Error()).NotTo(Succeed())
		Expect(errorOf(core.Services(s.Namespace).ProxyGet("https", "db", "8443", "/", nil).DoRaw(ctx))).NotTo(Succeed())
		later := time.Now()
		Expect(exec.Do(ctx).Error()).NotTo(Succeed())

		inPod := HaveField("Target", "exec in Pod "+s.Namespace+"/db-0")
		Expect(s.process.Reaches(began)).To(HaveExactElements(HaveField("Target", "a port of Service "+s.Namespace+"/db"), inPod))
		Expect(s.process.Reaches(later)).To(ConsistOf(inPod))
		Expect(s.process.Misses(began)).To(ConsistOf(HaveField("Ref.Name", "absent")))
		Expect(s.process.Misses(later)).To(BeEmpty())
		Expect(s.process.Requests()).To(BeEquivalentTo(5))
	})

	It("has a Lease that is a child, with its owner and its step, and none of its renewals", func(ctx SpecContext) {
		owner, leases := got(s.create(ctx, s.driver, "owner")), s.subject.CoordinationV1().Leases(s.Namespace)
		s.Trace.BeginStep("test", "first")
		spec := coordinationv1.LeaseSpec{HolderIdentity: new("me"), RenewTime: new(metav1.NowMicro())}
		lease := got(leases.Create(ctx, &coordinationv1.Lease{ObjectMeta: ownedBy(owner, "child"), Spec: spec}, metav1.CreateOptions{}))
		s.Trace.BeginStep("test", "second")
		lease.Spec.RenewTime = new(metav1.NowMicro())
		lease = got(leases.Update(ctx, lease, metav1.UpdateOptions{}))
		lease.Spec.LeaseDurationSeconds = new(int32(30))
		got(leases.Update(ctx, lease, metav1.UpdateOptions{}))
		Expect(subjectWrites()).To(HaveExactElements(HaveField("Verb", "create"), HaveField("UID", lease.UID)))
		child := And(HaveField("UID", lease.UID), HaveField("Owners", Equal(lease.OwnerReferences)), HaveField("Step", "first"))
		Expect(s.Trace.Inventory.Entries()).To(ContainElement(child))

		Expect(s.maps(s.driver).Delete(ctx, owner.Name, metav1.DeleteOptions{})).To(Succeed())
		Eventually(s.Trace.Inventory.Entries).ShouldNot(ContainElement(child), "it is collected with its owner")
	})

	It("has the text of an Event of either group", func(ctx SpecContext) {
		about := corev1.ObjectReference{Kind: "ConfigMap", Namespace: s.Namespace, Name: "a"}
		got(s.subject.CoreV1().Events(s.Namespace).Create(ctx, &corev1.Event{
			ObjectMeta: named("old"), InvolvedObject: about, Type: "Warning", Reason: "Refused", Message: "too big",
		}, metav1.CreateOptions{}))
		got(s.subject.EventsV1().Events(s.Namespace).Create(ctx, &eventsv1.Event{
			ObjectMeta: named("new"), Regarding: about, Type: "Warning", Reason: "Refused", Note: "too big",
			EventTime: metav1.NowMicro(), Action: "Resize", ReportingController: "test", ReportingInstance: "test",
		}, metav1.CreateOptions{}))
		Expect(subjectWrites()).To(HaveLen(2))
		for _, w := range subjectWrites() {
			event, _ := w.Event()
			Expect([]any{event.InvolvedObject, event.Type, event.Reason, event.Message}).To(Equal([]any{about, "Warning", "Refused", "too big"}))
		}
	})

	It("has the whole object after a write whose answer has only a part", func(ctx SpecContext) {
		labels, sets := map[string]string{"app": "a"}, s.subject.AppsV1().StatefulSets(s.Namespace)
		got(sets.Create(ctx, &appsv1.StatefulSet{ObjectMeta: named("a"), Spec: appsv1.StatefulSetSpec{
			Replicas: new(int32(0)), Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "a", Image: "a"}}},
			},
		}}, metav1.CreateOptions{}))
		latestChanges := func() []trace.Change {
			writes := subjectWrites()
			changes := trace.Changes(writes, len(writes)-1)
			return slices.DeleteFunc(changes, func(c trace.Change) bool { return strings.HasPrefix(c.Path.String(), "status") })
		}
		partial := got(metadata.NewForConfig(s.subjectConfig())).Resource(appsv1.SchemeGroupVersion.WithResource("statefulsets"))
		label := []byte(`{"metadata": {"labels": {"tier": "db"}}}`)
		got(partial.Namespace(s.Namespace).Patch(ctx, "a", types.MergePatchType, label, metav1.PatchOptions{}))
		Expect(latestChanges()).To(ConsistOf(HaveField("To", ContainSubstring("db"))))

		scale := s.subject.AppsV1().RESTClient().Patch(types.MergePatchType).Namespace(s.Namespace).Resource("statefulsets").Name("a")
		Expect(scale.SubResource("scale").Body([]byte(`{"spec": {"replicas": 1}}`)).Do(ctx).Error()).To(Succeed())
		Expect(latestChanges()).To(ConsistOf(HaveField("To", ContainSubstring("1"))))
	})

	It("has a CRD that was answered in protobuf", func(ctx SpecContext) {
		config, group := s.subjectConfig(), s.Namespace+".example.com"
		config.ContentType = runtime.ContentTypeProtobuf
		crds := got(apiextensions.NewForConfig(config)).CustomResourceDefinitions()
		schema := &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{Type: "object"}}
		got(crds.Create(ctx, &apiextensionsv1.CustomResourceDefinition{
			ObjectMeta: named("things." + group),
			Spec: apiextensionsv1.CustomResourceDefinitionSpec{
				Group: group, Scope: apiextensionsv1.NamespaceScoped,
				Names:    apiextensionsv1.CustomResourceDefinitionNames{Plural: "things", Kind: "Thing"},
				Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{Name: "v1", Storage: true, Schema: schema}},
			},
		}, metav1.CreateOptions{}))
		Expect(crds.Delete(ctx, "things."+group, metav1.DeleteOptions{})).To(Succeed())
		Expect(subjectWrites()[0].Object()).To(HaveField("Object", HaveKeyWithValue("spec", HaveKeyWithValue("group", group))))
	})
})
