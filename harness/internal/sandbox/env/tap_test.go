package env_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apiserver/pkg/authentication/serviceaccount"
	applycorev1 "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/kuttl"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/install"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
	"github.com/reconform/reconform/reports"
)

// spy is a part that shows a sandbox's requests to a function.
type spy struct{ tap.InterceptorFunc }

func (spy) Close() {}

var _ = Describe("The tap", func() {
	lastWrite := func(s *stage) trace.Write {
		writes := slices.DeleteFunc(s.Trace.Writes(), func(w trace.Write) bool { return !w.BySubject() })
		return writes[len(writes)-1]
	}

	It("takes a dry-run delete, and a deletecollection that matches nothing, for no change", func(ctx SpecContext) {
		s := newStage(ctx, "")
		got(s.create(ctx, s.subject, "a"))
		Expect(s.maps(s.subject).Delete(ctx, "a", metav1.DeleteOptions{DryRun: []string{metav1.DryRunAll}})).To(Succeed())
		Expect(lastWrite(s)).To(And(HaveField("Verb", "delete"), HaveField("Changed", false)))
		Expect(s.maps(s.subject).DeleteCollection(ctx, metav1.DeleteOptions{}, metav1.ListOptions{LabelSelector: "no=such"})).To(Succeed())
		Expect(lastWrite(s)).To(And(HaveField("Verb", "deletecollection"), HaveField("Changed", false)))
		Expect(got(s.Objects(ctx))).To(ContainElement(HaveField("Name", "a")))
		Expect(s.maps(s.subject).DeleteCollection(ctx, metav1.DeleteOptions{}, metav1.ListOptions{})).To(Succeed())
		Expect(lastWrite(s).Changed).To(BeTrue())
		Expect(s.Trace.Inventory.Entries()).NotTo(ContainElement(HaveField("Name", "a")))
	})

	It("records a write's revision, owners and change", func(ctx SpecContext) {
		s := newStage(ctx, "")
		owner, child := got(s.create(ctx, s.driver, "owner")), got(s.create(ctx, s.subject, "child"))
		child.OwnerReferences = []metav1.OwnerReference{{APIVersion: "v1", Kind: "ConfigMap", Name: "owner", UID: owner.UID}}
		child = got(s.maps(s.subject).Update(ctx, child, metav1.UpdateOptions{}))
		Expect(fmt.Sprint(lastWrite(s).Revision)).To(Equal(child.ResourceVersion))
		Expect(lastWrite(s)).To(And(HaveField("Owners", Equal(child.OwnerReferences)), HaveField("Conditional", true)))
		writes := s.Trace.Writes()
		i := slices.IndexFunc(writes, func(w trace.Write) bool { return w.Verb == "update" && w.Name == "child" })
		Expect(trace.Changes(writes, i)).To(ContainElement(trace.Change{Path: "metadata.ownerReferences[0].name", To: `"owner"`}))
	})

	It("takes a leader lock in a ConfigMap or Endpoints for a Lease, and frees all three after a crash", func(ctx SpecContext) {
		s := newStage(ctx, "")
		Expect(s.process.Start(ctx)).To(Succeed())
		lock := metav1.ObjectMeta{Name: "lock", Annotations: map[string]string{tap.LeaderAnnotation: `{"holderIdentity":"me","leaseDurationSeconds":15}`}}
		const free = `{"holderIdentity":"","leaseDurationSeconds":15}`
		endpoints, leases := s.subject.CoreV1().Endpoints(s.Namespace), s.subject.CoordinationV1().Leases(s.Namespace)
		got(s.maps(s.subject).Create(ctx, &corev1.ConfigMap{ObjectMeta: lock}, metav1.CreateOptions{}))
		got(endpoints.Create(ctx, &corev1.Endpoints{ObjectMeta: lock}, metav1.CreateOptions{})) //nolint:staticcheck // Older controllers use it.
		for _, name := range []string{"held", "lost"} {
			got(leases.Create(ctx, &coordinationv1.Lease{ObjectMeta: named(name), Spec: coordinationv1.LeaseSpec{HolderIdentity: new("me")}}, metav1.CreateOptions{}))
		}
		got(direct.CoordinationV1().Leases(s.Namespace).Patch(ctx, "lost", types.MergePatchType, []byte(`{"spec": {"holderIdentity": "rival"}}`), metav1.PatchOptions{}))
		Expect(s.Trace.Writes()).NotTo(ContainElement(HaveField("Role", tap.Subject)))
		Expect(s.process.Status().Writes).To(BeEmpty())

		Expect(s.process.Crash(ctx)).To(BeTrue())
		Expect(got(s.maps(direct).Get(ctx, "lock", metav1.GetOptions{})).Annotations[tap.LeaderAnnotation]).To(MatchJSON(free))
		Expect(got(endpoints.Get(ctx, "lock", metav1.GetOptions{})).Annotations[tap.LeaderAnnotation]).To(MatchJSON(free))
		Expect(got(leases.Get(ctx, "held", metav1.GetOptions{})).Spec.HolderIdentity).To(HaveValue(BeEmpty()))
		Expect(got(leases.Get(ctx, "lost", metav1.GetOptions{})).Spec.HolderIdentity).To(HaveValue(Equal("rival")))
	})

	Context("with a subject's ServiceAccount", func() {
		var s *stage
		var account string
		grant := func(ctx context.Context, user, verb, resource string) {
			name := named(strings.ToLower(rand.Text()))
			got(direct.RbacV1().ClusterRoles().Create(ctx, &rbacv1.ClusterRole{
				ObjectMeta: name, Rules: []rbacv1.PolicyRule{{APIGroups: []string{""}, Resources: []string{resource}, Verbs: []string{verb}}},
			}, metav1.CreateOptions{}))
			got(direct.RbacV1().ClusterRoleBindings().Create(ctx, &rbacv1.ClusterRoleBinding{
				ObjectMeta: name, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: name.Name}, Subjects: []rbacv1.Subject{{Kind: "User", Name: user}},
			}, metav1.CreateOptions{}))
			Eventually(func() bool {
				return got(direct.AuthorizationV1().SubjectAccessReviews().Create(ctx, &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
					User: user, ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: verb, Resource: resource},
				}}, metav1.CreateOptions{})).Status.Allowed
			}).Should(BeTrue())
		}
		BeforeEach(func(ctx SpecContext) {
			account = strings.ToLower(rand.Text())
			s = newStage(ctx, serviceaccount.MakeUsername("default", account))
		})

		It("lets it impersonate only with the right to", func(ctx SpecContext) {
			accounts := direct.CoreV1().ServiceAccounts("default")
			got(accounts.Create(ctx, &corev1.ServiceAccount{ObjectMeta: named(account)}, metav1.CreateOptions{}))
			real := rest.AnonymousClientConfig(environment.Main().Tap.Upstream)
			real.BearerToken = got(accounts.CreateToken(ctx, account, &authenticationv1.TokenRequest{}, metav1.CreateOptions{})).Status.Token
			asTenant := func(config *rest.Config, name string) error {
				config.Impersonate.UserName = "tenant"
				return errorOf(s.create(ctx, got(kubernetes.NewForConfig(config)), name))
			}
			grant(ctx, "tenant", "create", "configmaps")
			ours, theirs := statusOf(asTenant(s.subjectConfig(), "a")), statusOf(asTenant(real, "a"))
			Expect(ours).To(And(HaveField("Code", theirs.Code), HaveField("Reason", theirs.Reason)))
			// The rest of the text differs between releases of Kubernetes.
			Expect([]string{ours.Message, theirs.Message}).To(HaveEach(ContainSubstring("is forbidden: User %q cannot impersonate", s.process.User)))
			Expect(s.Denied()).To(ConsistOf(reports.Permission{Resource: "users", Verbs: []string{"impersonate"}, Denied: true}))

			grant(ctx, s.process.User, "impersonate", "users")
			Expect(asTenant(s.subjectConfig(), "a")).To(Succeed())
			Expect(errorOf(s.create(ctx, s.subject, "b"))).To(Satisfy(apierrors.IsForbidden))
		})

		It("names create as the verb that an apply lacks", func(ctx SpecContext) {
			grant(ctx, s.process.User, "patch", "configmaps")
			Expect(errorOf(s.maps(s.subject).Apply(ctx, applycorev1.ConfigMap("a", s.Namespace), metav1.ApplyOptions{FieldManager: "s"}))).To(Satisfy(apierrors.IsForbidden))
			Expect(s.Denied()).To(ConsistOf(reports.Permission{Resource: "configmaps", Verbs: []string{"create"}, Denied: true}))
		})
	})

	It("keeps a webhook on a cluster-scoped kind to its own sandbox", func(ctx SpecContext) {
		own, other := newStage(ctx, ""), newStage(ctx, "")
		own.MarkRequests()
		// Nothing listens, so a request that reaches the webhook is refused.
		remove := got(install.Webhook{Name: own.Namespace, Namespace: own.Namespace, HostPort: 1, Webhook: subject.Webhook{
			Rules: []subject.Rule{{Operations: []string{"CREATE"}, APIGroups: []string{rbacv1.GroupName}, APIVersions: []string{"v1"}, Resources: []string{"clusterroles"}}},
		}}.Register(ctx, environment.Main().Direct))
		defer remove(ctx)
		create := func(as *kubernetes.Clientset) error {
			return errorOf(as.RbacV1().ClusterRoles().Create(ctx, &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{GenerateName: "a-"}}, metav1.CreateOptions{}))
		}
		Eventually(create).WithArguments(own.driver).Should(MatchError(ContainSubstring("failed calling webhook")))
		Expect(create(own.subject)).To(MatchError(ContainSubstring("failed calling webhook")))
		Expect(create(other.driver)).To(Succeed())
		Expect(create(other.subject)).To(Succeed())
	})

	// Both rest on details of kuttl, so this fails if a release of it changes them.
	It("sees kuttl's checks, and not the reads of its applies, in the step that they belong to", func(ctx SpecContext) {
		dir := filepath.Join(GinkgoT().TempDir(), "case")
		Expect(os.Mkdir(dir, 0o700)).To(Succeed())
		for file, name := range map[string]string{"00-first.yaml": "a", "01-second.yaml": "b", "01-assert.yaml": "a"} {
			Expect(os.WriteFile(filepath.Join(dir, file), []byte("{apiVersion: v1, kind: ConfigMap, metadata: {name: "+name+"}}"), 0o600)).To(Succeed())
		}
		var mu sync.Mutex
		var seen []string
		r := &runner.Runner{Env: environment, Sandboxes: sandbox.Namespaces{Host: environment.Host}, Options: runner.Options{Shorten: filepath.ToSlash}}
		job := runner.HostJob("case", kuttl.Case{Dir: dir, Timeout: time.Minute, BackToBack: true})
		Expect(r.Attempt(ctx, job, runner.Hooks{Begin: func(s *sandbox.Sandbox) {
			s.Attach(spy{func(x *tap.Exchange) bool {
				mu.Lock()
				defer mu.Unlock()
				if x.Resource == "configmaps" {
					seen = append(seen, strings.TrimSpace(fmt.Sprintln(s.Trace.Step(), x.Verb, x.Name, x.Header("Reconform-Check"))))
				}
				return false
			}})
		}})).To(BeZero())
		Expect(seen).To(Equal([]string{"0-first create a", "1-second create b", "1-second get a true"}))
	})
})
