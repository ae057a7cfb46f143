package suite

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/metadata"

	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/reports"
)

// held is an object whose deletion waits for finalizers.
type held struct {
	kind string
	metav1.ObjectMeta
}

func (h held) String() string {
	name := h.Name
	if h.Namespace != "" {
		name = h.Namespace + "/" + name
	}
	return fmt.Sprintf("%s %s is held by the finalizer %s", h.kind, name, strings.Join(h.Finalizers, " and "))
}

// held lists all such objects. It serves an explanation, so it passes over what it cannot read.
func (r *Run) held(ctx context.Context) []held {
	config := r.adminConfig()
	resources, _ := discovery.NewDiscoveryClientForConfigOrDie(config).ServerPreferredResources()
	client := metadata.NewForConfigOrDie(config)
	var all []held
	for _, list := range discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list", "delete"}}, resources) {
		version, _ := schema.ParseGroupVersion(list.GroupVersion)
		for _, resource := range list.APIResources {
			objects, err := client.Resource(version.WithResource(resource.Name)).List(ctx, metav1.ListOptions{})
			if err != nil {
				continue
			}
			for _, o := range objects.Items {
				if o.DeletionTimestamp != nil && len(o.Finalizers) > 0 {
					all = append(all, held{resource.Kind, o.ObjectMeta})
				}
			}
		}
	}
	return all
}

// Explain adds the cause to a failure in which kuttl waited in vain for a namespace or an object to go.
func (r *Run) Explain(ctx context.Context, f *reports.Failure) {
	if f == nil || !strings.Contains(f.Message, "to be deleted timed out") && !strings.Contains(f.Message, "timed out waiting for resource deletion") {
		return
	}
	for _, h := range r.held(ctx) {
		stillExists := func(kind, name string) bool {
			return strings.Contains(f.Message, "Kind="+kind+" "+name+" still exists")
		}
		if strings.Contains(f.Message, "namespace "+strconv.Quote(h.Namespace)) || stillExists(h.kind, h.Name) || stillExists("Namespace", h.Namespace) {
			f.Message += "\n" + h.String()
		}
	}
}

// cleanUp is for a suite that kuttl does not clean up after only because it has no namespace controller.
// Once no case can be disturbed, it deletes their namespaces and warns of the finalizers that the controller leaves.
func (r *Run) cleanUp(ctx context.Context) {
	if !r.lateCleanup || r.Subject != nil || r.env.SharedErr() != nil {
		return
	}
	watcher, err := r.env.Open(sandbox.Options{Scope: sandbox.WholeHost})
	if err != nil {
		return
	}
	defer watcher.Close()
	namespaces := metadata.NewForConfigOrDie(r.adminConfig()).Resource(corev1.SchemeGroupVersion.WithResource("namespaces"))
	remaining := func() (names []string) {
		list, err := namespaces.List(ctx, metav1.ListOptions{})
		if err != nil {
			return nil
		}
		for _, namespace := range list.Items {
			if sandbox.GeneratedNamespace.MatchString(namespace.Name) {
				names = append(names, namespace.Name)
			}
		}
		return names
	}
	for _, name := range remaining() {
		_ = namespaces.Delete(ctx, name, metav1.DeleteOptions{}) // What stays goes with the control plane.
	}
	pace := sandbox.Pace{Silence: time.Second, Limit: time.Duration(r.Timeout) * time.Second, SkipReadiness: true}
	if watcher.PollUntilQuiet(ctx, pace, 50*time.Millisecond, func() bool { return len(remaining()) == 0 }) {
		return
	}
	names := remaining()
	for _, h := range r.held(ctx) {
		if slices.Contains(names, h.Namespace) {
			r.warn("after the last case: %s", h)
		}
	}
}
