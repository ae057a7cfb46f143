package objects

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/sandbox/invariant"
)

// invariantObject carries out an Invariant object.
type invariantObject struct {
	set  *Set
	name string

	mu sync.Mutex
	// history is replaced when the spec changes.
	history *invariant.History
	// read is the verdict that the scenario last saw.
	read v1alpha1.Verdict
}

func newInvariant(s *Set, name string) (Handler[v1alpha1.InvariantSpec, v1alpha1.InvariantStatus], error) {
	return &invariantObject{set: s, name: name}, nil
}

func (i *invariantObject) Apply(ctx context.Context, spec v1alpha1.InvariantSpec) error {
	s := i.set
	kind := schema.FromAPIVersionAndKind(spec.Objects.APIVersion, spec.Objects.Kind)
	if _, outside := s.config.dependency(kind.Kind); kind.Group == v1alpha1.Group && !outside {
		var names []string
		for _, d := range s.config.Dependencies {
			names = append(names, d.Kind().Name)
		}
		return fmt.Errorf("of the harness objects, an Invariant can watch only %s", strings.Join(names, " and "))
	}
	cluster, err := s.Cluster(spec.Cluster)
	if err != nil {
		return err
	}
	namespace := cmp.Or(spec.Objects.Namespace, s.Namespace)
	if namespace == "*" {
		namespace = metav1.NamespaceAll
	}
	resource, namespace, err := cluster.Direct.Locate(ctx, kind, namespace)
	if err != nil {
		return err
	}
	spec.Objects.Name = strings.ReplaceAll(spec.Objects.Name, "$(NAMESPACE)", s.Namespace)
	h, err := invariant.New(spec, cluster.Direct, resource, namespace, s.Redactor)
	if err != nil {
		return err
	}
	if kind.Group == v1alpha1.Group {
		if err := s.StoreStatus(ctx, resource.Resource, ""); err != nil {
			return err
		}
	}
	if err := h.Start(ctx, cluster.Subscribe); err != nil {
		return err
	}
	i.Remove()
	i.mu.Lock()
	defer i.mu.Unlock()
	i.history, i.read = h, ""
	return nil
}

func (i *invariantObject) current() *invariant.History {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.history
}

// watches reports whether the Invariant is about a resource of the harness's own group.
func (i *invariantObject) watches(resource string) bool {
	h := i.current()
	return h != nil && h.Resource == schema.GroupResource{Group: v1alpha1.Group, Resource: resource}
}

// Watched reports whether an Invariant follows the objects of a dependency's resource.
func (s *Set) Watched(resource string) bool {
	return slices.ContainsFunc(Handlers[*invariantObject](s), func(i *invariantObject) bool { return i.watches(resource) })
}

func (i *invariantObject) verdict(ctx context.Context) (v1alpha1.InvariantStatus, error) {
	ctx, cancel := context.WithTimeout(ctx, limits.Time.Request)
	defer cancel()
	if resource := i.current().Resource; resource.Group == v1alpha1.Group {
		if err := i.set.StoreStatus(ctx, resource.Resource, ""); err != nil {
			return v1alpha1.InvariantStatus{}, err
		}
	}
	return i.current().Verdict(ctx)
}

func (i *invariantObject) Status(ctx context.Context) (v1alpha1.InvariantStatus, error) {
	status, err := i.verdict(ctx)
	i.mu.Lock()
	defer i.mu.Unlock()
	i.read = status.Verdict
	return status, err
}

func (i *invariantObject) Remove() {
	if h := i.current(); h != nil {
		h.Stop()
	}
}

// BrokenInvariants describes each Invariant that does not hold, and whose verdict the scenario has not read.
func (s *Set) BrokenInvariants(ctx context.Context) (problems []string, err error) {
	for _, i := range Handlers[*invariantObject](s) {
		if i.current() == nil {
			continue
		}
		status, err := i.verdict(ctx)
		if err != nil {
			return nil, fmt.Errorf("the Invariant %s: %w", i.name, err)
		}
		i.mu.Lock()
		if status.Verdict != v1alpha1.Holds && status.Verdict != i.read {
			problems = append(problems, fmt.Sprintf("the Invariant %s is %s at the end: %s", i.name, status.Verdict, status.Message))
		}
		i.mu.Unlock()
	}
	return problems, nil
}
