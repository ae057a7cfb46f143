package publish

import (
	"cmp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"

	"github.com/reconform/reconform/fakes/syncagent/internal/api"
	"github.com/reconform/reconform/fakes/syncagent/internal/problem"
)

// Projected is a CRD as kcp is to serve it.
type Projected struct {
	// Service and Kcp are the resource on each side, in the version that is synced.
	Service, Kcp schema.GroupVersionResource
	// Generation is the CRD's.
	Generation int64

	spec schemaSpec
}

// schemaSpec is the spec of an APIResourceSchema.
type schemaSpec struct {
	Group      string                                        `json:"group"`
	Names      apiextensionsv1.CustomResourceDefinitionNames `json:"names"`
	Scope      string                                        `json:"scope"`
	Versions   []schemaVersion                               `json:"versions"`
	Conversion *apiextensionsv1.CustomResourceConversion     `json:"conversion,omitempty"`
}

type schemaVersion struct {
	Name         string                                           `json:"name"`
	Served       bool                                             `json:"served"`
	Storage      bool                                             `json:"storage"`
	Schema       *apiextensionsv1.JSONSchemaProps                 `json:"schema"`
	Subresources *apiextensionsv1.CustomResourceSubresources      `json:"subresources,omitempty"`
	Columns      []apiextensionsv1.CustomResourceColumnDefinition `json:"additionalPrinterColumns,omitempty"`
}

func project(crd *apiextensionsv1.CustomResourceDefinition, spec api.Spec) (*Projected, error) {
	versions, err := selectVersions(crd, spec.Resource)
	if err != nil {
		return nil, err
	}
	synced, err := syncedVersion(crd.Name, versions)
	if err != nil {
		return nil, err
	}

	to := spec.Projection
	out := schemaSpec{
		Group: cmp.Or(to.Group, crd.Spec.Group),
		Names: crd.Spec.Names,
		Scope: cmp.Or(to.Scope, string(crd.Spec.Scope)),
	}
	if to.Kind != "" {
		out.Names.Kind, out.Names.ListKind = to.Kind, to.Kind+"List"
		out.Names.Singular = strings.ToLower(to.Kind)
		out.Names.Plural = out.Names.Singular + "s"
	}
	out.Names.Plural = cmp.Or(to.Plural, out.Names.Plural)
	for _, v := range versions {
		name := cmp.Or(to.Versions[v.Name], v.Name)
		if slices.ContainsFunc(out.Versions, func(other schemaVersion) bool { return other.Name == name }) {
			return nil, problem.Errorf("the projection gives two versions the name %s", name)
		}
		out.Versions = append(out.Versions, schemaVersion{
			Name: name, Served: v.Served, Storage: v.Name == synced,
			Schema: v.Schema.OpenAPIV3Schema, Subresources: v.Subresources, Columns: v.AdditionalPrinterColumns,
		})
	}
	if len(out.Versions) > 1 {
		// kcp cannot reach the service cluster's conversion webhook.
		out.Conversion = &apiextensionsv1.CustomResourceConversion{Strategy: apiextensionsv1.NoneConverter}
	}
	return &Projected{
		Service:    schema.GroupVersionResource{Group: crd.Spec.Group, Version: synced, Resource: crd.Spec.Names.Plural},
		Kcp:        schema.GroupVersionResource{Group: out.Group, Version: cmp.Or(to.Versions[synced], synced), Resource: out.Names.Plural},
		Generation: crd.Generation,
		spec:       out,
	}, nil
}

func selectVersions(crd *apiextensionsv1.CustomResourceDefinition, source api.Source) ([]apiextensionsv1.CustomResourceDefinitionVersion, error) {
	wanted := source.Versions
	if source.Version != "" {
		if len(wanted) > 0 {
			return nil, problem.Errorf("spec.resource has both version and versions")
		}
		wanted = []string{source.Version}
	}
	if len(wanted) == 0 {
		return crd.Spec.Versions, nil
	}
	var selected []apiextensionsv1.CustomResourceDefinitionVersion
	for _, name := range wanted {
		i := slices.IndexFunc(crd.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Name == name })
		if i < 0 {
			return nil, problem.Errorf("CRD %s has no version %s", crd.Name, name)
		}
		selected = append(selected, crd.Spec.Versions[i])
	}
	return selected, nil
}

// syncedVersion picks the storage version if it is published and served, and else the newest served one.
func syncedVersion(crdName string, versions []apiextensionsv1.CustomResourceDefinitionVersion) (string, error) {
	var served []string
	for _, v := range versions {
		if v.Served && v.Storage {
			return v.Name, nil
		}
		if v.Served {
			served = append(served, v.Name)
		}
	}
	if len(served) == 0 {
		return "", problem.Errorf("CRD %s serves none of the published versions", crdName)
	}
	return slices.MaxFunc(served, version.CompareKubeAwareVersionStrings), nil
}
