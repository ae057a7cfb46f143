package deploy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/portforward"
	"k8s.io/client-go/tools/remotecommand"
	"k8s.io/client-go/transport/spdy"
	utilexec "k8s.io/client-go/util/exec"

	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/harness/internal/project/kubelet"
	"github.com/reconform/reconform/harness/internal/sandbox/env"
)

// servers run the same program as the operator.
const servers = `---
apiVersion: v1
kind: Service
metadata: {name: members}
spec: {clusterIP: None, selector: {app: db}, ports: [{name: http, port: 8081}]}
---
apiVersion: v1
kind: Service
metadata: {name: first}
spec: {selector: {statefulset.kubernetes.io/pod-name: db-0}, ports: [{port: 80, targetPort: http}]}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  replicas: 2
  serviceName: members
  podManagementPolicy: Parallel
  selector: {matchLabels: {app: db}}
  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}}]
  template:
    metadata: {labels: {app: db}}
    spec:
      serviceAccountName: op
      initContainers:
      - {name: init, image: shell, command: [/any/sh, -c, "hostname >/data/init"], volumeMounts: [{name: data, mountPath: /data}]}
      containers:
      - {name: exporter, image: exporter}
      - name: server
        image: example.com/db:1
        args: ["--read=/data/init"]
        ports: [{name: http, containerPort: 8081}]
        readinessProbe: {httpGet: {path: /readyz, port: http}}
        env:
        - {name: NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
        - {name: UID, valueFrom: {fieldRef: {fieldPath: metadata.uid}}}
        - {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
        volumeMounts: [{name: data, mountPath: /data}, {name: settings, mountPath: /etc/settings}]
      volumes: [{name: settings, configMap: {name: settings}}]
`

// ownCluster is a fixture with an environment of its own, since an environment has the operands of one project.
type ownCluster struct {
	*fixture
	config *rest.Config
	client kubernetes.Interface
}

func startOwn(t *testing.T, text, settings string) ownCluster {
	f := newFixture(t)
	p := f.load(text, settings, project.Options{})
	e, err := env.Start(t.Context(), Environment())
	f.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { e.Close() })
	f.Running, err = Start(t.Context(), e, p, Options{Log: &f.log})
	f.Expect(err).NotTo(HaveOccurred())
	config := e.Driver().Config()
	config.QPS = -1
	return ownCluster{f, config, kubernetes.NewForConfigOrDie(config)}
}

func (c ownCluster) pod(name string) *corev1.Pod {
	pod, err := c.client.CoreV1().Pods(c.Namespace).Get(c.t.Context(), name, metav1.GetOptions{})
	if err != nil {
		return &corev1.Pod{}
	}
	return pod
}

// state is a Pod's phase, and then the state and the restarts of its last container.
func (c ownCluster) state(name string) func() string {
	return func() string {
		status := c.pod(name).Status
		if len(status.ContainerStatuses) == 0 {
			return ""
		}
		last := status.ContainerStatuses[len(status.ContainerStatuses)-1]
		state := map[bool]string{true: "ready", false: "unready"}[last.Ready]
		if waiting := last.State.Waiting; waiting != nil {
			state = waiting.Reason + " " + waiting.Message
		} else if exit := last.State.Terminated; exit != nil {
			state = fmt.Sprint("exit ", exit.ExitCode)
		}
		return fmt.Sprint(status.Phase, " ", state, " ", last.RestartCount)
	}
}

func (c ownCluster) stream(pod, subresource string) *rest.Request {
	return c.client.CoreV1().RESTClient().Post().Namespace(c.Namespace).Resource("pods").Name(pod).SubResource(subresource)
}

func (c ownCluster) exec(config *rest.Config, container, script string) (string, error) {
	options := &corev1.PodExecOptions{Container: container, Command: []string{"sh"}, Stdin: true, Stdout: true}
	executor, err := remotecommand.NewSPDYExecutor(config, http.MethodPost, c.stream("db-0", "exec").VersionedParams(options, scheme.ParameterCodec).URL())
	c.Expect(err).NotTo(HaveOccurred())
	var out strings.Builder
	err = executor.StreamWithContext(c.t.Context(), remotecommand.StreamOptions{Stdin: strings.NewReader(script), Stdout: &out})
	return out.String(), err
}

func (c ownCluster) logOf(pod string) string {
	text, _ := c.client.CoreV1().Pods(c.Namespace).GetLogs(pod, &corev1.PodLogOptions{Container: "server"}).DoRaw(c.t.Context())
	return string(text)
}

func (c ownCluster) create(name, spec string) {
	c.Expect(c.apply("{apiVersion: v1, kind: Pod, metadata: {name: " + name + "}, spec: " + spec + "}")).To(Succeed())
}

func TestOperands(t *testing.T) {
	self, _ := os.Executable()
	c := startOwn(t, manifests, "operands: [{image: '*/db:*', command: ["+self+", operator]}, {image: 'shel?'}, {image: tool}]")
	for object := range strings.SplitSeq(strings.TrimPrefix(servers, "---\n"), "---\n") {
		c.Expect(c.apply(object)).To(Succeed())
	}
	c.Eventually(c.state("db-0")).Should(Equal("Running ready 0"))
	c.Eventually(c.state("db-1")).Should(Equal("Running ready 0"))
	for _, part := range []struct {
		name string
		test func(ownCluster)
	}{
		{"network", testNetwork}, {"streams", testStreams}, {"clock", testClock},
		{"restarts", testRestarts}, {"exits", testExits}, {"limit", testLimit}, {"missing program", testMissingProgram},
	} {
		t.Run(part.name, func(t *testing.T) {
			c.WithT = NewWithT(t)
			part.test(c)
		})
	}
}

func testNetwork(c ownCluster) {
	first, second, operator := c.pod("db-0").Status.PodIP, c.pod("db-1").Status.PodIP, c.current.Load().kubelet.Address().String()
	viaSecond := "http://" + second + ":8081/get?"
	for url, answer := range map[string]string{
		"http://" + second + ":8081/env?POD_IP":                                 second,
		"http://db-1.members:8081/file?/data/init":                              "db-1\n",
		"http://first." + c.Namespace + ".svc/env?HOSTNAME":                     "db-0",
		"http://first/peer":                                                     operator + ":",
		"http://first/get?http://first/env?HOSTNAME":                            "db-0",
		viaSecond + "http://db-0.members:8081/env?POD_IP":                       first,
		viaSecond + "http://" + operator + ":8081/peer":                         second + ":",
		"http://first/list?configmaps":                                          "listed",
		"http://first/list?secrets":                                             `secrets is forbidden: User "system:serviceaccount:` + c.Namespace + `:op"`,
		viaSecond + "https://kubernetes.default.svc/version":                    "Unauthorized",
		"http://first:81/":                                                      "connection refused",
		viaSecond + fmt.Sprintf("http://127.0.0.1:%d", c.env.Main().Tap.Port()): "connection refused",
	} {
		c.Eventually(c.ask).WithArguments("/get?"+url).Should(ContainSubstring(answer), url)
	}
	// Only what does not run here counts as being out of reach.
	since := c.env.Clock.Now()
	c.Expect(c.ask("/get?http://db-7.members")).To(ContainSubstring("no such host"))
	c.Expect(c.ask("/get?http://" + first + ":1")).To(ContainSubstring("connection refused"))
	c.Expect(c.ask("/get?http://first:81")).To(ContainSubstring("connection refused"))
	c.Expect(c.ask("/get?http://vendor.example")).To(ContainSubstring("no such host"))
	c.Expect(c.ask("/dial?198.18.9.9:6379")).To(ContainSubstring("no route to host"))
	c.Expect(c.Process.Reaches(since)).To(ConsistOf(HaveField("Target", "the host vendor.example"), HaveField("Target", "the address 198.18.9.9:6379")))
}

func testStreams(c ownCluster) {
	out, err := c.exec(c.config, "server", "cat /etc/settings/COLOUR; echo $HOSTNAME; exit 3")
	c.Expect(out).To(Equal("reddb-0\n"))
	exit, _ := errors.AsType[utilexec.CodeExitError](err)
	c.Expect(exit.Code).To(Equal(3), fmt.Sprint(err))
	c.Expect(c.exec(c.config, "server", "head -c 3000000 /dev/zero")).To(HaveLen(3000000))
	c.Expect(c.exec(c.config, "exporter", "")).Error().To(MatchError(ContainSubstring("no containers but operands")))
	// The operator's roles do not allow it.
	asOperator := c.env.IdentityOf(c.Process).Config()
	c.Expect(c.exec(asOperator, "server", "")).Error().To(MatchError(ContainSubstring(`cannot create resource "pods/exec"`)))

	c.Expect(c.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {COLOUR: blue}}")).To(Succeed())
	c.Eventually(c.ask).WithArguments("/get?http://first/file?/etc/settings/COLOUR").Should(Equal("blue"))

	transport, upgrader, err := spdy.RoundTripperFor(c.config)
	c.Expect(err).NotTo(HaveOccurred())
	dialer := spdy.NewDialer(upgrader, &http.Client{Transport: transport}, http.MethodPost, c.stream("db-1", "portforward").URL())
	stop, ready := make(chan struct{}), make(chan struct{})
	defer close(stop)
	forwarder, err := portforward.NewOnAddresses(dialer, []string{"127.0.0.1"}, []string{":8081"}, stop, ready, io.Discard, io.Discard)
	c.Expect(err).NotTo(HaveOccurred())
	go forwarder.ForwardPorts() //nolint:errcheck // Then it never becomes ready.
	c.Eventually(ready).Should(BeClosed())
	ports, _ := forwarder.GetPorts()
	response, err := http.Get(fmt.Sprintf("http://127.0.0.1:%d/env?HOSTNAME", ports[0].Local))
	c.Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	c.Expect(io.ReadAll(response.Body)).To(BeEquivalentTo("db-1"))
}

// testClock has the operator wait for an answer, with a timeout of a minute.
func testClock(c ownCluster) {
	clock := c.env.Clock
	if err := clock.Probe(); err != nil {
		return
	}
	defer clock.Skip()()
	answer := make(chan string)
	go func() { answer <- c.ask("/get?http://first/hold") }()
	c.Eventually(c.logOf).WithArguments("db-0").Should(ContainSubstring("holding"))
	brief, cancel := context.WithTimeout(c.t.Context(), time.Second)
	defer cancel()
	c.Expect(clock.Wait(brief, clock.Now().Add(2*time.Minute), nil)).To(BeFalse(), "the clock has jumped past the operand's work")
	c.ask("/get?http://first/release?done")
	c.Expect(<-answer).To(Equal("done"))
	before := clock.Skipped()
	clock.Wait(c.t.Context(), clock.Now().Add(time.Minute), nil)
	c.Expect(clock.Skipped()).To(BeNumerically(">", before))
}

func testRestarts(c ownCluster) {
	uid := string(c.pod("db-0").UID)
	c.Expect(c.ask("/get?http://first/write?/data/kept")).To(Equal("written"))
	c.Expect(c.ask("/get?http://first/write?/tmp/lost")).To(Equal("written"))
	daemon := c.ask("/get?http://first/daemon")
	c.ask("/get?http://first/exit")
	c.Eventually(c.state("db-0")).Should(Equal("Running ready 1"))
	c.Expect(c.pod("db-0").Status.ContainerStatuses[1].LastTerminationState.Terminated.ExitCode).To(BeEquivalentTo(3))
	c.Eventually(c.ask).WithArguments("/get?http://first/file?/tmp/lost").Should(ContainSubstring("no such file"))
	c.Expect(c.exec(c.config, "server", "kill -0 "+daemon)).Error().To(HaveOccurred(), "a daemon has outlived its container")

	c.Expect(c.client.CoreV1().Pods(c.Namespace).Delete(c.t.Context(), "db-0", metav1.DeleteOptions{})).To(Succeed())
	c.Eventually(c.state("db-0")).Should(Equal("Running ready 0"))
	c.Eventually(c.ask).WithArguments("/get?http://first/file?/data/kept").Should(Equal(uid))
}

func testExits(c ownCluster) {
	shell := func(script, more string) string {
		return `{name: main, image: shell, command: [sh, -c, "` + script + `"], ` + more + `}`
	}
	for name, pod := range map[string]struct{ spec, state string }{
		"done":     {"{restartPolicy: Never, containers: [" + shell("true", "") + "]}", "Succeeded exit 0 0"},
		"failed":   {"{restartPolicy: Never, containers: [" + shell("exit 7", "") + "]}", "Failed exit 7 0"},
		"crashing": {"{containers: [" + shell("echo bad flag; exit 1", "") + "]}", "Running"},
		"unready":  {"{containers: [" + shell("sleep 600", "readinessProbe: {exec: {command: ['false']}}") + "]}", "Running unready 0"},
		"dead": {
			"{restartPolicy: Never, containers: [" + shell("sleep 600", "livenessProbe: {exec: {command: ['false']}, periodSeconds: 1, failureThreshold: 1}") + "]}",
			"Failed exit 143 0",
		},
		"uninitialized": {"{initContainers: [" + shell("sleep 600", "") + "], containers: [{name: fake, image: fake}]}", "Pending PodInitializing"},
		"lacking":       {"{containers: [" + shell("true", "envFrom: [{secretRef: {name: absent}}]") + "]}", "Pending CreateContainerConfigError Secret"},
	} {
		c.create(name, pod.spec)
		defer func() { c.Eventually(c.state(name)).Should(HavePrefix(pod.state), name) }()
		if name == "crashing" {
			c.Eventually(c.state(name)).Should(HavePrefix("Running CrashLoopBackOff"))
			c.Eventually(c.log.String).Should(ContainSubstring("container main of Pod " + c.Namespace + "/crashing exits with 1: bad flag"))
		}
	}
}

func testLimit(c ownCluster) {
	c.Expect(c.apply(fmt.Sprintf(`{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: many}, spec: {replicas: %d, selector: {matchLabels: {a: b}},
		template: {metadata: {labels: {a: b}}, spec: {containers: [{name: main, image: shell, command: [sleep, "600"]}]}}}}`, kubelet.PodLimit))).To(Succeed())
	c.Eventually(c.log.String).Should(ContainSubstring(fmt.Sprintf("waits, as at most %d Pods can run operands at a time", kubelet.PodLimit)))
	c.Expect(c.client.AppsV1().ReplicaSets(c.Namespace).Delete(c.t.Context(), "many", metav1.DeleteOptions{})).To(Succeed())
}

// testMissingProgram ends the environment.
func testMissingProgram(c ownCluster) {
	c.create("odd", "{containers: [{name: main, image: shell, command: [no-such-shell]}]}")
	c.Eventually(c.state("odd")).Should(ContainSubstring("no-such-shell is not on the PATH"))
	c.Expect(c.env.Err()).To(Succeed(), "other Pods of that operand have run")
	c.create("tool", "{containers: [{name: main, image: tool, command: [/bin/no-such-tool]}]}")
	c.Eventually(c.env.Err).Should(MatchError(ContainSubstring("/tool cannot run: its program no-such-tool is not on the PATH")))
}

func TestAWebhookInAnotherDeploymentIsServed(t *testing.T) {
	const other = `---
apiVersion: apps/v1
kind: Deployment
metadata: {name: webhook}
spec:
  selector: {matchLabels: {app: hook}}
  template:
    metadata: {labels: {app: hook}}
    spec:
      serviceAccountName: op
      containers:
      - name: webhook
        image: op
        command: [/op, operator, --webhook]
        env:
        - {name: NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
        - {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
        volumeMounts: [{name: cert, mountPath: /tmp/k8s-webhook-server/serving-certs}]
      volumes: [{name: cert, secret: {secretName: cert}}]
`
	c := startOwn(t, manifests+other+strings.Replace(webhook, "{app: op}", "{app: hook}", 1), "")
	c.Expect(c.current.Load().Workload.Name).To(Equal("op"))
	c.Expect(c.apply("{apiVersion: v1, kind: LimitRange, metadata: {name: any}}")).To(MatchError(ContainSubstring("the operator was called")))
}
