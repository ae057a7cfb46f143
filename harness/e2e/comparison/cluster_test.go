package comparison

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	"k8s.io/klog/v2"
	ctrlcache "sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/yaml"

	"github.com/reconform/reconform/fakes/cluster"
	"github.com/reconform/reconform/harness/internal/base/proc"
	"github.com/reconform/reconform/harness/internal/cluster/controlplane"
	"github.com/reconform/reconform/harness/internal/cluster/realcluster"
)

type object = *unstructured.Unstructured

// A testCluster is an apiserver with controllers, and a view of its objects.
type testCluster struct {
	name    string
	version *version.Version
	typed   kubernetes.Interface
	dynamic dynamic.Interface
	models  map[string]object // by kind

	mu      sync.Mutex
	scopes  map[string]*scope // by namespace
	aliases map[string]string // for the hashes of templates
}

// A scope is the objects of one case.
type scope struct {
	objects map[string]object
	changed time.Time
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startCluster(t *testing.T, name string, o cluster.Options) *testCluster {
	t.Helper()
	klog.SetLogger(logr.Discard())
	slog.SetDefault(slog.New(slog.DiscardHandler)) // many cases have Pods refused on purpose
	assets, err := controlplane.Provide(t.Context(), io.Discard)
	must(t, err)
	w, err := proc.NewWorkspace()
	must(t, err)
	t.Cleanup(func() { must(t, w.Close()) })
	ctx, died := context.WithCancelCause(t.Context())
	t.Cleanup(func() {
		if cause := context.Cause(ctx); cause != context.Canceled { //nolint:errorlint // only the plain end of the test is fine
			t.Error(cause)
		}
	})
	plane, err := controlplane.Start(ctx, w, controlplane.Options{Assets: assets, DisabledPlugins: o.DisabledAdmissionPlugins()}, died)
	must(t, err)
	t.Cleanup(plane.Stop)
	wait, err := cluster.Start(ctx, plane.Config, o)
	must(t, err)
	t.Cleanup(wait)
	if o.RealControllers {
		programs, err := realcluster.Find()
		must(t, err)
		must(t, programs.Start(ctx, w, realcluster.Options{Config: plane.Config, SigningKey: plane.SigningKey, Fakes: o}, died))
	}

	c := &testCluster{
		name: name, typed: kubernetes.NewForConfigOrDie(plane.Config), dynamic: dynamic.NewForConfigOrDie(plane.Config),
		models: readModels(t), scopes: map[string]*scope{}, aliases: map[string]string{},
	}
	server, err := c.typed.Discovery().ServerVersion()
	must(t, err)
	c.version = version.MustParseGeneric(server.GitVersion)
	informers := dynamicinformer.NewDynamicSharedInformerFactory(listThenWatch{c.dynamic}, 0)
	for kind := range c.models {
		informer := informers.ForResource(c.resource(kind)).Informer()
		must(t, informer.SetTransform(ctrlcache.TransformStripManagedFields()))
		_, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
			AddFunc:    func(o any) { c.record(o.(object), true) },
			UpdateFunc: func(_, o any) { c.record(o.(object), true) },
			DeleteFunc: func(o any) {
				if missed, ok := o.(cache.DeletedFinalStateUnknown); ok {
					o = missed.Obj
				}
				c.record(o.(object), false)
			},
		})
		must(t, err)
	}
	informers.Start(ctx.Done())
	informers.WaitForCacheSync(ctx.Done())
	return c
}

// listThenWatch opts out of streaming lists, which conda-forge's etcd is too old for.
type listThenWatch struct{ dynamic.Interface }

func (listThenWatch) IsWatchListSemanticsUnSupported() bool { return true }

func readModels(t *testing.T) map[string]object {
	text, err := os.ReadFile("testdata/objects.yaml")
	must(t, err)
	var fields map[string]map[string]any
	must(t, yaml.Unmarshal(text, &fields))
	models := map[string]object{}
	for kind, content := range fields {
		models[kind] = &unstructured.Unstructured{Object: content}
		models[kind].SetKind(kind)
	}
	return models
}

func (c *testCluster) resource(kind string) schema.GroupVersionResource {
	plural, _ := meta.UnsafeGuessKindToResource(c.models[kind].GroupVersionKind())
	return plural
}

func (c *testCluster) client(kind, namespace string) dynamic.ResourceInterface {
	if slices.Contains([]string{"Namespace", "Node", "PersistentVolume", "StorageClass", "ClusterRole"}, kind) {
		namespace = ""
	}
	return c.dynamic.Resource(c.resource(kind)).Namespace(namespace)
}

// scopeOf returns the namespace of the case that an object belongs to. It is empty for what all cases share.
func scopeOf(o object) string {
	if claimant, found, _ := unstructured.NestedString(o.Object, "spec", "claimRef", "namespace"); found {
		return claimant
	}
	if o.GetNamespace() != "" {
		return o.GetNamespace()
	}
	return caseNamespace.FindString(o.GetName())
}

func (c *testCluster) record(o object, exists bool) {
	if o.GetKind() == "ClusterRole" && scopeOf(o) == "" && o.Object["aggregationRule"] == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	s := c.scopes[scopeOf(o)]
	if s == nil {
		s = &scope{objects: map[string]object{}}
		c.scopes[scopeOf(o)] = s
	}
	key := o.GetKind() + " " + o.GetName()
	if s.objects[key], s.changed = o, time.Now(); !exists {
		delete(s.objects, key)
	}
	if hash, alias := templateAlias(o); hash != "" {
		c.aliases[hash] = alias
	}
}

// view returns the objects of some scopes, and when they last changed.
func (c *testCluster) view(namespaces ...string) (objects []object, changed time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, namespace := range namespaces {
		if s := c.scopes[namespace]; s != nil {
			objects = slices.AppendSeq(objects, maps.Values(s.objects))
			if s.changed.After(changed) {
				changed = s.changed
			}
		}
	}
	return objects, changed
}

// describe returns objects as they are compared, in order.
func (c *testCluster) describe(objects []object) []description {
	c.mu.Lock()
	var pairs []string
	for hash, alias := range c.aliases {
		pairs = append(pairs, hash, alias)
	}
	c.mu.Unlock()
	var all []description
	names := strings.NewReplacer(append(pairs, generatedNames(objects)...)...)
	for _, o := range objects {
		all = append(all, describe(o, objects, names))
	}
	slices.SortFunc(all, func(a, b description) int {
		if a.brief == b.brief {
			return strings.Compare(fmt.Sprint(a.whole), fmt.Sprint(b.whole))
		}
		return strings.Compare(a.brief, b.brief)
	})
	return all
}
