package deploy

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/reconform/reconform/fakes/cluster"
	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/base/netns"
	"github.com/reconform/reconform/harness/internal/base/proc"
	"github.com/reconform/reconform/harness/internal/base/testtree"
	"github.com/reconform/reconform/harness/internal/cli/role"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/harness/internal/sandbox/env"
)

var shared *env.Env

func TestMain(m *testing.M) {
	role.Enter()
	if len(os.Args) > 1 && os.Args[1] == "operator" {
		actAsOperator(os.Args[2:])
	}
	var err error
	if shared, err = env.Start(context.Background(), env.Options{Fakes: cluster.Options{Features: cluster.AllFeatures}}); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
	defer shared.Close()
	SetDefaultEventuallyTimeout(time.Minute)
	m.Run()
}

const manifests = `
apiVersion: v1
kind: ServiceAccount
metadata: {name: op}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: op}
rules: [{apiGroups: [""], resources: [configmaps], verbs: [list, watch]}, {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: op}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: op}
subjects: [{kind: ServiceAccount, name: op}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {COLOUR: red}
---
apiVersion: v1
kind: Secret
metadata: {name: login}
stringData: {word: swordfish}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {name: op}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: op}
spec:
  selector: {matchLabels: {app: op}}
  template:
    metadata: {labels: {app: op}}
    spec:
      serviceAccountName: op
      initContainers:
      - {name: unpack, image: unpack, volumeMounts: [{name: scratch, mountPath: /unpacked}]}
      containers:
      - name: op
        image: op
        command: [/op, operator]
        args: [--leader-elect, "--address=:8081"]
        ports: [{name: http, containerPort: 8081}]
        readinessProbe: {httpGet: {path: /readyz, port: http}, initialDelaySeconds: 600}
        envFrom: [{prefix: SET_, configMapRef: {name: settings}}]
        env:
        - {name: NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
        - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
        - {name: WORD, valueFrom: {secretKeyRef: {name: login, key: word}}}
        - {name: BOTH, value: $(SET_COLOUR) $(WORD)}
        - {name: SETTINGS, value: /etc/settings}
        volumeMounts:
        - {name: settings, mountPath: /etc/settings}
        - {name: settings, mountPath: /colour, subPath: COLOUR}
        - {name: projected, mountPath: /projected}
        - {name: scratch, mountPath: /unpacked}
      volumes:
      - {name: settings, configMap: {name: settings}}
      - {name: scratch, emptyDir: {}}
      - name: projected
        projected:
          sources:
          - secret: {name: login, items: [{key: word, path: in/word}]}
          - secret: {name: absent, optional: true}
          - downwardAPI: {items: [{path: app, fieldRef: {fieldPath: "metadata.labels['app']"}}]}
`

// webhook has no caBundle, and nothing gives its server a certificate.
const webhook = `---
apiVersion: v1
kind: Service
metadata: {name: hook}
spec: {selector: {app: op}, ports: [{port: 443, targetPort: 9443}]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: OWN-NAMESPACE}
webhooks:
- name: hook.example.com
  sideEffects: None
  admissionReviewVersions: [v1]
  clientConfig: {service: {namespace: OWN-NAMESPACE, name: hook}, caBundle: Cg==}
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: OWN-NAMESPACE}}
  rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [limitranges]}]
`

// fixture is a project in a namespace of its own.
type fixture struct {
	*WithT
	*Running
	t   *testing.T
	log syncBuffer
}

type syncBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *syncBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	return &fixture{WithT: NewWithT(t), t: t}
}

func (f *fixture) load(text, settings string, o project.Options) *project.Project {
	if err := netns.CanContain(); err != nil && !o.NoIsolation {
		f.t.Skip(err)
	}
	namespace := strings.ToLower(strings.NewReplacer("/", "-", "_", "-").Replace(f.t.Name()))
	o.Dir = testtree.Write(f.t, testtree.Files{
		"op.yaml":        strings.ReplaceAll(text, "OWN-NAMESPACE", namespace),
		"reconform.yaml": "project: {namespace: " + namespace + "}\n" + settings,
	})
	o.Bin, _ = os.Executable()
	p, err := project.Load(f.t.Context(), o)
	f.Expect(err).NotTo(HaveOccurred())
	return p
}

func (f *fixture) start(p *project.Project) (err error) {
	if f.Running, err = Start(f.t.Context(), shared, p, Options{Log: &f.log, KeepAlive: true}); err == nil {
		f.t.Cleanup(f.close)
	}
	return err
}

// ask returns the operator's answer, or the reason that there is none.
func (f *fixture) ask(path string) string {
	transport := &http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return f.current.Load().kubelet.Dial(ctx, intstr.FromString("http"))
	}}
	response, err := (&http.Client{Transport: transport}).Get("http://operator" + path)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return string(text)
}

func (f *fixture) apply(text string) error {
	objects, err := manifest.Parse("test", []byte(text))
	f.Expect(err).NotTo(HaveOccurred())
	return f.env.Main().Direct.Apply(f.t.Context(), objects[0].Unstructured, f.Namespace)
}

func TestItGetsWhatItsPodWould(t *testing.T) {
	f := newFixture(t)
	f.Expect(f.start(f.load(manifests, "args: [$(SET_COLOUR)]", project.Options{Env: []string{"WORD=given"}}))).To(Succeed())
	f.Expect(f.log.String()).To(ContainSubstring("left out, as nothing serves the kind: ServiceMonitor op"))
	for question, answer := range map[string]string{
		"/flags": "true [red]", "/env?BOTH": "red given", "/env?NAMESPACE": f.Namespace, "/env?HOSTNAME": f.ask("/env?POD"),
		"/file?/colour": "red", "/file?/projected/in/word": "swordfish", "/file?/projected/app": "op",
		"/file?/var/run/secrets/kubernetes.io/serviceaccount/namespace": f.Namespace, "/list?configmaps": "listed",
	} {
		f.Expect(f.ask(question)).To(Equal(answer), question)
	}
	f.Expect(f.ask("/list?secrets")).To(ContainSubstring(`User "system:serviceaccount:%s:op" cannot list`, f.Namespace))
	_, err := shared.Main().Direct.Resource(corev1.SchemeGroupVersion.WithResource("pods")).Namespace(f.Namespace).Get(t.Context(), f.ask("/env?POD"), metav1.GetOptions{})
	f.Expect(err).NotTo(HaveOccurred())

	f.Expect(f.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {COLOUR: blue}}")).To(Succeed())
	f.Eventually(f.ask).WithArguments("/file?/etc/settings/COLOUR").Should(Equal("blue"))
	f.Expect(f.ask("/file?/colour")).To(Equal("red"), "a subPath does not follow changes")
}

func TestItGetsNothingOfTheUsers(t *testing.T) {
	f := newFixture(t)
	private := testtree.Write(t, testtree.Files{"credentials": "secret"})
	server, err := net.Listen("tcp", "127.0.0.1:0")
	f.Expect(err).NotTo(HaveOccurred())
	defer server.Close()
	f.Expect(f.start(f.load(manifests, "", project.Options{}))).To(Succeed())
	f.Expect(f.ask("/file?" + private + "/credentials")).To(ContainSubstring("no such file"))
	f.Expect(f.ask("/dial?" + server.Addr().String())).To(ContainSubstring("connection refused"))
	f.Expect(f.ask("/dial?198.18.0.4:6379")).To(ContainSubstring("network is unreachable"))
	f.Eventually(f.Process.Reaches).WithArguments(time.Time{}).Should(ConsistOf(HaveField("Target", "the address 198.18.0.4:6379")))
	var names []string
	for entry := range strings.SplitSeq(strings.TrimSuffix(f.ask("/file?/proc/self/environ"), "\x00"), "\x00") {
		name, _, _ := strings.Cut(entry, "=")
		if !strings.HasPrefix(name, "KUBERNETES_") {
			names = append(names, name)
		}
	}
	f.Expect(names).To(ConsistOf(strings.Fields("PATH HOME HOSTNAME RECONFORM_WORKSPACE SET_COLOUR NAMESPACE POD WORD BOTH SETTINGS")))
}

func TestRestarts(t *testing.T) {
	f := newFixture(t)
	f.Expect(f.start(f.load(manifests, "", project.Options{}))).To(Succeed())
	first := f.ask("/env?POD")

	daemon := "/proc/" + f.ask("/daemon")
	f.Expect(daemon).To(BeADirectory())
	f.ask("/exit")
	f.Eventually(f.log.String).Should(ContainSubstring("the operator has ended (exit status 3)"))
	f.Expect(daemon).NotTo(BeADirectory(), "a child in a session of its own ends with the operator")
	f.Eventually(f.ask).WithArguments("/env?POD").Should(Equal(first))

	deployment := manifests[strings.LastIndex(manifests, "---"):]
	f.Expect(f.apply(strings.Replace(deployment, "$(SET_COLOUR) $(WORD)", "changed", 1))).To(Succeed())
	f.Eventually(f.ask).WithArguments("/env?BOTH").Should(Equal("changed"))
	f.Expect(f.ask("/env?POD")).NotTo(Equal(first))

	f.Expect(f.Swap(t.Context(), f.load(strings.Replace(manifests, "$(SET_COLOUR) $(WORD)", "upgraded", 1), "", project.Options{}))).To(Succeed())
	f.Expect(f.ask("/env?BOTH")).To(Equal("upgraded"))

	f.Expect(f.apply(strings.Replace(deployment, "spec:\n", "spec:\n  replicas: 0\n", 1))).To(Succeed())
	f.Eventually(f.Process.Running).Should(BeFalse())
}

func TestWebhookWithTheDefaultCertificate(t *testing.T) {
	f := newFixture(t)
	f.Expect(f.start(f.load(manifests+webhook, "args: [--webhook]", project.Options{}))).To(Succeed())
	call := func() error { return f.apply("{apiVersion: v1, kind: LimitRange, metadata: {name: a}}") }
	f.Eventually(call).Should(MatchError(ContainSubstring("the operator was called")))
	f.Expect(f.Process.Crash(t.Context())).To(BeTrue())
	f.Expect(call()).To(MatchError(ContainSubstring("the operator was called")), "a call waits for the restart")
	f.close()
	f.Expect(call()).To(MatchError(ContainSubstring("nothing runs behind Service %s/hook; reconform starts an operator there with --project", f.Namespace)))
}

func TestAWebhookWithAURLIsCalledOnlyOnLoopback(t *testing.T) {
	f := newFixture(t)
	f.Expect(f.start(f.load(manifests, "", project.Options{}))).To(Succeed())
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	const hook = `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: by-url}, webhooks: [{
		name: a.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: %q},
		objectSelector: {matchLabels: {hook: by-url}},
		rules: [{apiGroups: [""], apiVersions: [v1], resources: [podtemplates], operations: [CREATE, UPDATE]}]}]}`
	call := func() error {
		return f.apply(`{apiVersion: v1, kind: PodTemplate, metadata: {name: a, labels: {hook: by-url}},
			template: {spec: {containers: [{name: a, image: a}]}}}`)
	}
	f.Expect(f.apply(fmt.Sprintf(hook, server.URL))).To(Succeed())
	f.Eventually(call).Should(MatchError(ContainSubstring("certificate")), "it gets as far as the server's certificate")
	// This address is not loopback, and yet a call that got through would stay on this machine.
	f.Expect(f.apply(fmt.Sprintf(hook, strings.Replace(server.URL, "127.0.0.1", "0.0.0.0", 1)))).To(Succeed())
	f.Eventually(call).Should(MatchError(ContainSubstring("the apiserver reaches no other machine")))
}

func TestWithoutIsolation(t *testing.T) {
	f := newFixture(t)
	port, err := proc.ReservePort()
	f.Expect(err).NotTo(HaveOccurred())
	defer port.Release()
	f.Expect(f.start(f.load(strings.ReplaceAll(manifests, "8081", fmt.Sprint(port.Number)), "", project.Options{NoIsolation: true}))).To(Succeed())
	for question, answer := range map[string]string{"/flags": "false []", "/file?$SETTINGS/COLOUR": "red", "/list?configmaps": "listed", "/env?KUBERNETES_SERVICE_HOST": ""} {
		f.Expect(f.ask(question)).To(Equal(answer), question)
	}
	f.Expect(f.ask("/list?secrets")).To(ContainSubstring("is forbidden"))
	f.Expect(f.ask("/file?$TMPDIR/k8s-webhook-server/serving-certs/tls.crt")).To(HavePrefix("-----BEGIN"))
}

func TestFailure(t *testing.T) {
	const denial = `pods is forbidden: User "op" cannot list resource "pods" in API group "" at the cluster scope`
	for name, c := range map[string]struct{ arg, settings, cause, mend string }{
		"panic":    {arg: "--panic", cause: "no luck"},
		"file":     {arg: "--read=/unpacked/a", cause: "open /unpacked/a: no such file", mend: "init container unpack.*\n  project: {files: {/unpacked/a: PATH}}"},
		"variable": {arg: "--die=WATCH_NAMESPACE must be set", cause: "WATCH_NAMESPACE must be set", mend: "--env WATCH_NAMESPACE=VALUE"},
		"flag":     {arg: "--unheard-of", cause: "flag provided but not defined: -unheard-of", mend: "project.command"},
		"denial":   {arg: "--say=failed to list *v1.Pod: " + denial, cause: denial, mend: "--install PATH"},
		"lock":     {arg: "--say=Error retrieving lease lock: " + denial, cause: denial, mend: "--install PATH"},
		"crd": {
			arg:   `--say=if kind is a CRD, it should be installed before calling Start {"error": "no matches for kind \"Route\" in version \"a/v1\""}`,
			cause: `no matches for kind "Route" in version "a/v1"`, mend: "--crd-dir",
		},
		"probe": {arg: "--address=:8082", settings: "ready: {timeout: 1s}", cause: "its probe fails: nothing listens on port 8081"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			err := f.start(f.load(manifests, c.settings, project.Options{Args: []string{c.arg}}))
			f.Expect(err).To(BeAssignableToTypeOf(&StartError{}))
			first, rest, _ := strings.Cut(err.Error(), "\n")
			f.Expect(first).To(ContainSubstring(c.cause))
			f.Expect(rest).To(MatchRegexp(c.mend))
		})
	}
}
