package syncagent

import (
	"context"
	"net/http"
	"regexp"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/klog/v2"
	"sigs.k8s.io/yaml"

	"github.com/reconform/reconform/fakes/kcp"
	"github.com/reconform/reconform/fakes/syncagent/internal/api"
	"github.com/reconform/reconform/fakes/syncagent/internal/kube"
	"github.com/reconform/reconform/harness"
)

func TestSyncAgent(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(30 * time.Second)
	RunSpecs(t, "syncagent")
}

// One apiserver plays both sides. Primaries are Tickets in the namespace
// "default", and their copies are Cases in the namespace "workspace".
var (
	cluster *kube.Cluster

	tickets    = kube.Type{Resource: schema.GroupVersionResource{Group: "helpdesk.example.com", Version: "v1", Resource: "tickets"}, Kind: "Ticket", Namespaced: true}
	cases      = kube.Type{Resource: schema.GroupVersionResource{Group: "support.example.com", Version: "v1beta1", Resource: "cases"}, Kind: "Case", Namespaced: true}
	configMaps = kube.Type{Resource: schema.GroupVersionResource{Version: "v1", Resource: "configmaps"}, Kind: "ConfigMap", Namespaced: true}
	bindings   = kube.Type{Resource: api.Bindings, Kind: "APIBinding"}
)

const published = `
spec:
  resource: {apiGroup: support.example.com, kind: Case}
  projection: {group: helpdesk.example.com, kind: Ticket, versions: {v1beta1: v1}}
  naming: {name: "{{ .Object.spec.copy | default .Object.metadata.name }}"}
  related:
  - {identifier: broken, origin: kcp, version: v1, resource: gizmos, object: {template: {template: x}}}
  - {identifier: settings, origin: kcp, kind: ConfigMap, object: {reference: {path: spec.settings}}, watch: {bySelector: {}}}
`

var workspacePath = regexp.MustCompile(`^/clusters/[^/]+`)

type oneWorkspace struct{ next http.RoundTripper }

func (w oneWorkspace) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.URL.Path, req.URL.RawPath = workspacePath.ReplaceAllString(req.URL.Path, ""), ""
	return w.next.RoundTrip(req)
}

var _ = BeforeSuite(func(starting SpecContext) {
	var crds []string
	for _, name := range []string{"kcp", "foreign", "service", "publishedresource"} {
		crds = append(crds, "../../scenarios/related-resources/crd-"+name+".yaml")
	}
	env, err := harness.Start(starting, harness.Options{Install: crds})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(env.Stop)
	config := env.Config()
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return oneWorkspace{next} })
	cluster, err = kube.Connect(config)
	Expect(err).NotTo(HaveOccurred())

	ctx, cancel := context.WithCancel(klog.NewContext(context.Background(), GinkgoLogr))
	Expect(kcp.Start(ctx, config)).To(Succeed())
	create(ctx, kube.Type{Resource: api.Exports, Kind: "APIExport"}, "export", "spec: {}")
	create(ctx, kube.Type{Resource: api.EndpointSlices, Kind: "APIExportEndpointSlice"}, "slice", "spec: {export: {name: export}}")
	create(ctx, bindings, "binding", "spec: {reference: {export: {name: export}}}")
	create(ctx, kube.Type{Resource: api.PublishedResources, Kind: "PublishedResource"}, "cases", published)

	a := &agent{parts: soundParts(), service: cluster, provider: cluster, selector: labels.Everything(), name: "agent", namespace: "kube-system", slice: "slice"}
	ended := make(chan error)
	go func() { ended <- a.run(ctx) }()
	DeferCleanup(func() error {
		cancel()
		return <-ended
	})
})

// create makes an object on the kcp side, by default in the bound workspace.
func create(ctx context.Context, t kube.Type, name, fields string) {
	GinkgoHelper()
	obj := &unstructured.Unstructured{}
	Expect(yaml.Unmarshal([]byte(fields), &obj.Object)).To(Succeed())
	obj.SetGroupVersionKind(t.Resource.GroupVersion().WithKind(t.Kind))
	obj.SetName(name)
	obj.SetAnnotations(labels.Merge(labels.Set{api.Cluster: "workspace"}, obj.GetAnnotations()))
	Expect(cluster.For(up(t, name)).Create(ctx, obj, metav1.CreateOptions{})).Error().NotTo(HaveOccurred())
}

func up(t kube.Type, name string) kube.Ref   { return t.Ref("default", name) }
func down(t kube.Type, name string) kube.Ref { return t.Ref("workspace", name) }

func eventually(ctx context.Context, ref kube.Ref) AsyncAssertion {
	return Eventually(cluster.Get).WithArguments(ctx, ref)
}

func remove(ctx context.Context, ref kube.Ref) {
	GinkgoHelper()
	Eventually(kube.Remove).WithArguments(ctx, cluster, ref).Should(BeTrue())
}
