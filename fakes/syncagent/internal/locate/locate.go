// Package locate works out names: that of a primary's copy, and those of its related objects on each side.
package locate

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"

	"github.com/reconform/reconform/fakes/syncagent/internal/api"
	"github.com/reconform/reconform/fakes/syncagent/internal/kube"
	"github.com/reconform/reconform/fakes/syncagent/internal/problem"
)

const (
	defaultNamespace = "{{ .ClusterName }}"
	defaultName      = `{{ .Object.metadata.namespace | default "" | sha3short }}-{{ .Object.metadata.name | sha3short }}`
)

// Primary is a primary object with all that templates may know of it.
type Primary struct {
	ClusterName, ClusterPath string
	// Object lives in kcp. Copy lives on the service cluster; CopyRef does not need it.
	Object, Copy *unstructured.Unstructured
}

func (p Primary) on(side api.Side) *unstructured.Unstructured {
	if side == api.Kcp {
		return p.Object
	}
	return p.Copy
}

func (p Primary) values() values {
	return values{ClusterName: p.ClusterName, ClusterPath: p.ClusterPath}
}

// CopyRef names a new copy of the primary.
func (p Primary) CopyRef(spec api.Spec, copies kube.Type) (kube.Ref, error) {
	data := p.values()
	data.Object = p.Object.Object
	namespace, err := render(cmp.Or(spec.Naming.Namespace, defaultNamespace), data)
	if err != nil {
		return kube.Ref{}, err
	}
	name, err := render(cmp.Or(spec.Naming.Name, defaultName), data)
	if err != nil {
		return kube.Ref{}, err
	}
	return checked(copies, namespace, name)
}

// Pair names a related object on both sides.
type Pair struct {
	Origin      kube.Ref `json:"origin"`
	Destination kube.Ref `json:"destination"`
}

// Search finds the objects of one entry.
type Search struct {
	Primary             Primary
	Entry               api.Entry
	Origin, Destination kube.Type
	// List reads the origin side.
	List func(ctx context.Context, gvr schema.GroupVersionResource, namespace, selector string) ([]unstructured.Unstructured, error)
}

type names struct{ origin, destination string }

// Pairs returns the entry's objects, sorted by origin. They need not exist.
func Pairs(ctx context.Context, s Search) ([]Pair, error) {
	namespaces, err := s.namespaces(ctx)
	if err != nil {
		return nil, err
	}
	var pairs []Pair
	for _, namespace := range namespaces {
		found, err := s.names(ctx, s.Entry.Object.Locator, s.Origin.Ref(namespace.origin, ""))
		if err != nil {
			return nil, err
		}
		for _, name := range found {
			var pair Pair
			if pair.Origin, err = checked(s.Origin, namespace.origin, name.origin); err != nil {
				return nil, err
			}
			if pair.Destination, err = checked(s.Destination, namespace.destination, name.destination); err != nil {
				return nil, err
			}
			pairs = append(pairs, pair)
		}
	}
	slices.SortFunc(pairs, func(a, b Pair) int {
		return cmp.Or(strings.Compare(a.Origin.String(), b.Origin.String()), strings.Compare(a.Destination.String(), b.Destination.String()))
	})
	return slices.Compact(pairs), nil
}

func checked(t kube.Type, namespace, name string) (kube.Ref, error) {
	ref := t.Ref(namespace, name)
	if name == "" || t.Namespaced && namespace == "" || len(rest.IsValidPathSegmentName(name))+len(rest.IsValidPathSegmentName(ref.Namespace)) > 0 {
		return ref, problem.Errorf("%q in namespace %q cannot name a %s", name, ref.Namespace, t.Kind)
	}
	return ref, nil
}

func (s Search) namespaces(ctx context.Context) ([]names, error) {
	if locator := s.Entry.Object.Namespace; locator != nil {
		return s.names(ctx, *locator, kube.Ref{Resource: api.Namespaces})
	}
	own := names{s.Primary.on(s.Entry.Origin).GetNamespace(), s.Primary.on(s.Entry.Origin.Other()).GetNamespace()}
	if s.Origin.Namespaced && own.origin == "" || s.Destination.Namespaced && own.destination == "" {
		return nil, problem.Errorf("object.namespace is required, because the primary or its copy is cluster-scoped")
	}
	return []names{own}, nil
}

// names evaluates a locator. A selector searches the resource and namespace of among.
func (s Search) names(ctx context.Context, locator api.Locator, among kube.Ref) (found []names, err error) {
	switch {
	case locator.Reference != nil:
		found, err = s.bothSides(func(side api.Side) ([]string, error) { return follow(*locator.Reference, s.Primary.on(side)) })
	case locator.Selector != nil:
		found, err = s.selected(ctx, *locator.Selector, among)
	case locator.Template != nil:
		found, err = s.bothSides(func(side api.Side) ([]string, error) {
			data := s.Primary.values()
			data.Side, data.Object = side, s.Primary.on(side).Object
			name, err := render(locator.Template.Template, data)
			return []string{name}, err
		})
	default:
		err = problem.Errorf("one of reference, selector and template is required")
	}
	return slices.DeleteFunc(found, func(n names) bool { return n.origin == "" || n.destination == "" }), err
}

func (s Search) bothSides(evaluate func(api.Side) ([]string, error)) ([]names, error) {
	origins, originErr := evaluate(s.Entry.Origin)
	destinations, destinationErr := evaluate(s.Entry.Origin.Other())
	if err := cmp.Or(originErr, destinationErr); err != nil {
		return nil, err
	}
	if len(origins) == 0 || len(destinations) == 0 {
		return nil, nil
	}
	if len(origins) != len(destinations) {
		return nil, problem.Errorf("the reference yields %d names on the origin side but %d on the other", len(origins), len(destinations))
	}
	found := make([]names, len(origins))
	for i := range found {
		found[i] = names{origins[i], destinations[i]}
	}
	return found, nil
}

func follow(reference api.Reference, obj *unstructured.Unstructured) ([]string, error) {
	encoded, err := obj.MarshalJSON()
	if err != nil {
		return nil, err
	}
	var found []string
	for _, result := range gjson.GetBytes(encoded, reference.Path).Array() {
		name := strings.TrimSpace(result.String())
		if reference.Regex != nil && name != "" {
			if name, err = replace(*reference.Regex, name); err != nil {
				return nil, err
			}
		}
		found = append(found, name)
	}
	return found, nil
}

func (s Search) selected(ctx context.Context, selector api.Selector, among kube.Ref) ([]names, error) {
	data := s.Primary.values()
	data.LocalObject, data.RemoteObject = s.Primary.Copy.Object, s.Primary.Object.Object

	// The entry is shared by all primaries, so the rendered labels go into a new map.
	rendered := metav1.LabelSelector{MatchLabels: map[string]string{}, MatchExpressions: selector.MatchExpressions}
	for keyTemplate, valueTemplate := range selector.MatchLabels {
		key, err := render(keyTemplate, data)
		if err != nil || key == "" {
			// Dropping the label instead would select other primaries' objects.
			return nil, err
		}
		if rendered.MatchLabels[key], err = render(valueTemplate, data); err != nil {
			return nil, err
		}
	}
	query, err := metav1.LabelSelectorAsSelector(&rendered)
	if err != nil {
		return nil, problem.Errorf("bad selector: %w", err)
	}
	objs, err := s.List(ctx, among.Resource, among.Namespace, query.String())
	if err != nil {
		return nil, err
	}

	found := make([]names, len(objs))
	for i, obj := range objs {
		data.Value, data.RelatedObject = obj.GetName(), obj.Object
		found[i].origin = obj.GetName()
		if found[i].destination, err = rewrite(selector.Rewrite, data); err != nil {
			return nil, err
		}
	}
	return found, nil
}

func rewrite(rule api.Rewrite, data values) (string, error) {
	switch {
	case rule.Regex != nil:
		return replace(*rule.Regex, data.Value)
	case rule.Template != nil:
		return render(rule.Template.Template, data)
	}
	return "", problem.Errorf("rewrite needs a regex or a template")
}
