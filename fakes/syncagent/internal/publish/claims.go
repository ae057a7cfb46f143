package publish

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/fakes/syncagent/internal/api"
)

// Claim asks a workspace for access to a resource that the APIExport does not own.
type Claim struct {
	Group            string           `json:"group,omitempty"`
	Resource         string           `json:"resource"`
	All              bool             `json:"all,omitempty"`
	ResourceSelector []map[string]any `json:"resourceSelector,omitempty"`
	IdentityHash     string           `json:"identityHash,omitempty"`
}

func claimAll(gvr schema.GroupVersionResource, identityHash string) Claim {
	return Claim{Group: gvr.Group, Resource: gvr.Resource, All: true, IdentityHash: identityHash}
}

func (c Claim) key() schema.GroupResource {
	return schema.GroupResource{Group: c.Group, Resource: c.Resource}
}

// builtIn has the resources, by group, that kcp lets an APIExport claim with no identity hash.
var builtIn = map[string][]string{
	"":                             {"configmaps", "events", "namespaces", "resourcequotas", "secrets", "serviceaccounts"},
	"admissionregistration.k8s.io": {"mutatingwebhookconfigurations", "validatingadmissionpolicies", "validatingadmissionpolicybindings", "validatingwebhookconfigurations"},
	"apiextensions.k8s.io":         {"customresourcedefinitions"},
	"apis.kcp.io":                  {"apibindings", "apiexports", "apiresourceschemas"},
	"certificates.k8s.io":          {"certificatesigningrequests"},
	"coordination.k8s.io":          {"leases"},
	"core.kcp.io":                  {"logicalclusters"},
	"events.k8s.io":                {"events"},
	"rbac.authorization.k8s.io":    {"clusterrolebindings", "clusterroles", "rolebindings", "roles"},
}

// Refused reports whether kcp would refuse a claim, and with it the whole APIExport.
// Such a claim is left out, and each sync of its entry reports that the resource is not served.
func Refused(c Claim) bool {
	return c.IdentityHash == "" && !slices.Contains(builtIn[c.Group], c.Resource)
}

// Needs returns what pr uses in a workspace, apart from its primaries.
func Needs(pr *api.PublishedResource) []Claim {
	var needs []Claim
	if pr.Spec.EnableWorkspacePaths {
		needs = append(needs, claimAll(api.LogicalClusters, ""))
	}
	for _, entry := range pr.Spec.Related {
		needs = append(needs, claimAll(api.Namespaces, ""), claimAll(entry.On(api.Kcp), entry.IdentityHash))
	}
	return needs
}

// mergeClaims returns one claim for each resource that is needed or claimed
// already, and not own. Claims that nothing needs stay: they may be an admin's.
func mergeClaims(existing, needed []Claim, own sets.Set[schema.GroupResource]) []Claim {
	claims := map[schema.GroupResource]Claim{}
	for _, claim := range slices.Concat(existing, needed) {
		if !own.Has(claim.key()) {
			claims[claim.key()] = claim
		}
	}
	return slices.SortedFunc(maps.Values(claims), func(a, b Claim) int {
		return cmp.Or(strings.Compare(a.Group, b.Group), strings.Compare(a.Resource, b.Resource))
	})
}

// mergeSchemas returns one schema for each resource, a ready one in place of a listed one.
func mergeSchemas(listed, ready []string) []string {
	schemas := map[schema.GroupResource]string{}
	for _, name := range slices.Concat(listed, ready) {
		schemas[resourceOf(name)] = name
	}
	return slices.SortedFunc(maps.Values(schemas), func(a, b string) int {
		return strings.Compare(resourceOf(a).String(), resourceOf(b).String())
	})
}

// resourceOf reads a schema's name, which kcp requires to be <prefix>.<plural>.<group>.
func resourceOf(schemaName string) schema.GroupResource {
	_, name, ok := strings.Cut(schemaName, ".")
	if !ok {
		name = schemaName
	}
	return schema.ParseGroupResource(name)
}
