package kcp

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// The states of a claim in a binding.
const accepted, rejected = "Accepted", "Rejected"

// export and binding have the fields of kcp's v1alpha2 that a tenant reads.
type export struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		Resources        []struct{ Schema string }
		PermissionClaims []claim
	}
	Status struct{ IdentityHash string }
}

type binding struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		Reference        struct{ Export struct{ Name string } }
		PermissionClaims []claim
	}
	Status struct {
		BoundResources          []boundResource
		AppliedPermissionClaims []claim
		Conditions              []condition
	}
}

type boundResource struct{ Schema struct{ Name string } }

type condition struct{ Type, Status, Reason, Message string }

// claim is what an export asks for. Only a binding's has a Selector and a State.
type claim struct {
	Group        string   `json:"group,omitempty"`
	Resource     string   `json:"resource"`
	IdentityHash string   `json:"identityHash,omitempty"`
	Verbs        []string `json:"verbs"`
	Selector     fields   `json:"selector,omitempty"`
	State        string   `json:"state,omitempty"`
}

func (c claim) resource() schema.GroupResource {
	return schema.GroupResource{Group: c.Group, Resource: c.Resource}
}

func (c claim) String() string { return c.resource().String() + "=" + c.State }

func (c claim) sameAs(other claim) bool {
	return c.resource() == other.resource() && c.IdentityHash == other.IdentityHash
}

// answer returns the claims that the binding should have: exactly the export's, all accepted, apart from those that the scenario has rejected.
// Those come first, so that a JSON patch can find them.
func (b *binding) answer(e *export) (claims []claim, changed bool) {
	refused := slices.DeleteFunc(slices.Clone(b.Spec.PermissionClaims), func(c claim) bool { return c.State != rejected })
	for _, asked := range e.Spec.PermissionClaims {
		if !slices.ContainsFunc(refused, func(c claim) bool { return c.resource() == asked.resource() }) {
			asked.Selector, asked.State = fields{"matchAll": true}, accepted
			claims = append(claims, asked)
		}
	}
	claims = append(refused, claims...)
	return claims, len(claims)+len(b.Spec.PermissionClaims) > 0 && !reflect.DeepEqual(claims, b.Spec.PermissionClaims)
}

// unappliedClaim names a claim whose objects kcp has yet to label for the provider, or to take the labels from.
func (b *binding) unappliedClaim() error {
	for _, c := range b.Spec.PermissionClaims {
		// kcp keeps trying a claim on a resource that no workspace serves, and says so.
		impossible := slices.ContainsFunc(b.Status.Conditions, func(state condition) bool {
			return state.Type == "PermissionClaimsApplied" && state.Status == "False" && strings.Contains(state.Message, c.Resource)
		})
		if applied := slices.ContainsFunc(b.Status.AppliedPermissionClaims, c.sameAs); applied != (c.State == accepted) && !impossible {
			return fmt.Errorf("the APIBinding %s has not applied %s", b.Name, c)
		}
	}
	return nil
}

// unboundSchemas lists the export's schemas that the binding's workspace does not serve yet.
func (b *binding) unboundSchemas(e *export) (names []string) {
	for _, listed := range e.Spec.Resources {
		if !slices.ContainsFunc(b.Status.BoundResources, func(r boundResource) bool { return r.Schema.Name == listed.Schema }) {
			names = append(names, listed.Schema)
		}
	}
	return names
}

// isStuck reports whether kcp has found a fault in a schema, which no wait will mend.
func (b *binding) isStuck() bool {
	return slices.ContainsFunc(b.Status.Conditions, func(c condition) bool {
		return c.Status == "False" && (c.Reason == "NamingConflicts" || c.Reason == "APIResourceSchemaInvalid")
	})
}
