package applyset

import (
	"context"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/fakes/applyset/internal/source"
)

// inventory is every object that may be a member. It is kept in a
// ResourceGroup with the sync's name and namespace.
type inventory = sets.Set[source.Key]

type resourceGroup struct {
	Spec struct {
		Resources []source.Key `json:"resources"`
	} `json:"spec"`
}

func sorted(keys inventory) []source.Key {
	return slices.SortedFunc(maps.Keys(keys), func(a, b source.Key) int { return strings.Compare(a.String(), b.String()) })
}

func (i identity) inventoryRef() ref {
	return ref{schema.GroupVersionResource{Group: "kpt.dev", Version: "v1alpha1", Resource: "resourcegroups"}, i.key().Namespace, i.name}
}

func (p *pass) readInventory(ctx context.Context) (err error) {
	var group resourceGroup
	if p.record, err = p.get(ctx, p.inventoryRef()); err == nil && p.record != nil {
		err = runtime.DefaultUnstructuredConverter.FromUnstructured(p.record.Object, &group)
	}
	p.recorded = sets.New(group.Spec.Resources...)
	return err
}

// writeInventory records the members, on the parent and in the ResourceGroup.
func (p *pass) writeInventory(ctx context.Context, members inventory) error {
	if err := p.claimParent(ctx, members); err != nil {
		return err
	}
	if members.Equal(p.recorded) {
		return nil
	}
	var group resourceGroup
	group.Spec.Resources = sorted(members)
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&group)
	if err != nil {
		return err
	}
	at := p.inventoryRef()
	if p.record == nil {
		record := &unstructured.Unstructured{Object: fields}
		record.SetGroupVersionKind(at.resource.GroupVersion().WithKind("ResourceGroup"))
		record.SetName(at.name)
		p.record, err = p.at(at).Create(ctx, record, metav1.CreateOptions{FieldManager: fieldManager})
	} else {
		p.record.Object["spec"] = fields["spec"]
		p.record, err = p.at(at).Update(ctx, p.record, metav1.UpdateOptions{FieldManager: fieldManager})
	}
	p.recorded = members.Clone()
	return err
}
