package project

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/fakes/certmanager"
	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/project/gobuild"
	"github.com/reconform/reconform/harness/internal/project/render"
)

// Supplement is something that the operator's usual cluster has, and its manifests do not.
// It is installed only once the operator has failed to start for lack of it. The zero value means that there is none.
type Supplement struct {
	Objects []manifest.Object
	// Warning tells the user of it.
	Warning string
}

// CRDsFor supplies a kind of another project. It looks in the Go modules that the program imports, then for a copy in the
// project, and else makes up a CRD. An empty Kind stands for any of that group and version, and nothing is made up for it.
func (p *Project) CRDsFor(ctx context.Context, wanted schema.GroupVersionKind) Supplement {
	// Kubernetes' own groups have no dot, and cert-manager has a stand-in that also acts.
	if !strings.Contains(wanted.Group, ".") || wanted.Group == certmanager.Group {
		return Supplement{}
	}
	for _, module := range gobuild.Imports(ctx, p.Dir, p.target) {
		if s := p.borrowCRDs(module.Dir, "the module "+module.Path, wanted); s.Objects != nil {
			return s
		}
	}
	if p.ownsGroup(wanted.Group) {
		return Supplement{} // It is a bug of the manifests.
	}
	if s := p.borrowCRDs(p.Dir, "the project", wanted); s.Objects != nil {
		return s
	}
	return madeUpCRD(wanted)
}

// ownsGroup reports whether the project has CRDs of this group, in its manifests or where controller-gen writes them.
func (p *Project) ownsGroup(group string) bool {
	crds := slices.DeleteFunc(slices.Clone(p.Manifests), isNoCRD)
	for _, folder := range crdFolders {
		crds = append(crds, crdsIn(filepath.Join(p.Dir, folder))...)
	}
	return slices.ContainsFunc(crds, func(crd manifest.Object) bool {
		_, own, _ := strings.Cut(crd.GetName(), ".")
		return own == group
	})
}

// borrowCRDs finds a folder below dir that has the kind's CRD, and takes all of its CRDs that the manifests do not have.
func (p *Project) borrowCRDs(dir, owner string, wanted schema.GroupVersionKind) Supplement {
	for _, folder := range crdFoldersOf(dir, wanted.Group) {
		crds := slices.DeleteFunc(crdsIn(folder), func(o manifest.Object) bool {
			return slices.ContainsFunc(p.CRDs, func(own *apiextensionsv1.CustomResourceDefinition) bool { return own.Name == o.GetName() })
		})
		if slices.ContainsFunc(crds, func(crd manifest.Object) bool { return serves(crd, wanted) }) {
			return Supplement{crds, fmt.Sprintf("the operator needs %s, so it gets %s from %s of %s. No controller serves them",
				wanted.GroupVersion(), count(len(crds), "CRD"), relativeTo(dir, folder), owner)}
		}
	}
	return Supplement{}
}

// madeUpCRD accepts any content. The apiserver reserves the groups of the Kubernetes project, and so there is none for them.
func madeUpCRD(kind schema.GroupVersionKind) Supplement {
	if kind.Kind == "" || apihelpers.IsProtectedCommunityGroup(kind.Group) {
		return Supplement{}
	}
	resource, _ := meta.UnsafeGuessKindToResource(kind)
	scope := apiextensionsv1.NamespaceScoped
	if rest, found := strings.CutPrefix(kind.Kind, "Cluster"); found && rest != "" {
		scope = apiextensionsv1.ClusterScoped
	}
	crd, err := apiclient.From(&apiextensionsv1.CustomResourceDefinition{
		TypeMeta:   metav1.TypeMeta{APIVersion: apiextensionsv1.SchemeGroupVersion.String(), Kind: "CustomResourceDefinition"},
		ObjectMeta: metav1.ObjectMeta{Name: resource.GroupResource().String()},
		Spec: apiextensionsv1.CustomResourceDefinitionSpec{
			Group: kind.Group, Scope: scope, Names: apiextensionsv1.CustomResourceDefinitionNames{Kind: kind.Kind, Plural: resource.Resource},
			Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{
				Name: kind.Version, Served: true, Storage: true,
				Subresources: &apiextensionsv1.CustomResourceSubresources{Status: &apiextensionsv1.CustomResourceSubresourceStatus{}},
				Schema: &apiextensionsv1.CustomResourceValidation{
					OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)},
				},
			}},
		},
	})
	if err != nil {
		return Supplement{}
	}
	return Supplement{[]manifest.Object{addedObject(crd)}, fmt.Sprintf(
		"the operator needs %s of %s, so it gets a made-up CRD, with the scope %s and no validation. --crd-dir DIR supplies the real one",
		kind.Kind, kind.GroupVersion(), scope)}
}

func serves(crd manifest.Object, wanted schema.GroupVersionKind) bool {
	return slices.ContainsFunc(render.KindsOf(crd), func(kind schema.GroupVersionKind) bool {
		return kind.GroupVersion() == wanted.GroupVersion() && (wanted.Kind == "" || kind.Kind == wanted.Kind)
	})
}

// crdFoldersOf lists the folders below dir that may have a CRD of the group, those with the shortest path first.
func crdFoldersOf(dir, group string) (folders []string) {
	_ = filepath.WalkDir(dir+"/", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && slices.Contains([]string{".git", "node_modules"}, entry.Name()) {
			return filepath.SkipDir // What cannot be read holds no CRD.
		}
		if manifest.HasExtension(path) && !slices.Contains(folders, filepath.Dir(path)) {
			if text, _ := os.ReadFile(path); bytes.Contains(text, []byte("group: "+group)) {
				folders = append(folders, filepath.Dir(path))
			}
		}
		return nil
	})
	slices.SortStableFunc(folders, func(a, b string) int { return len(a) - len(b) })
	return folders
}

// crdsIn reads the CRDs that stand directly in a folder, without any conversion webhook, since nothing would answer that.
func crdsIn(folder string) (crds []manifest.Object) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if !manifest.HasExtension(entry.Name()) {
			continue
		}
		objects, _ := manifest.ReadFile(filepath.Join(folder, entry.Name())) // A template or a patch is of no use.
		for _, o := range objects {
			if manifest.IsCRD(o) && checkCRDVersion(o) == nil && render.KindsOf(o) != nil {
				unstructured.RemoveNestedField(o.Object, "spec", "conversion")
				crds = append(crds, o)
			}
		}
	}
	return crds
}

// NamespaceAccess is the right to read Namespaces, if the Operator Lifecycle Manager always grants it to the operator.
// It does so for one that has a Role, and can only be installed for all namespaces.
func (p *Project) NamespaceAccess() Supplement {
	hasRole := slices.ContainsFunc(p.ownBindings(), func(b *rbacv1.RoleBinding) bool { return b.Kind == "RoleBinding" })
	file := p.bundleForAllNamespaces()
	if !hasRole || file == "" {
		return Supplement{}
	}
	return Supplement{
		Objects: p.clusterWide(p.Workload.Name+"-namespaces", []any{viewsNamespaces()}),
		Warning: "the operator's roles do not let it list Namespaces. It gets that right, as it would from " +
			"the Operator Lifecycle Manager with " + file + ". If it is also installed in another way, that is a bug",
	}
}

// IsPromoted reports whether the Operator Lifecycle Manager would make the operator's Roles hold in all namespaces.
// It is false for a chart, which is an installation of its own and not the source of a bundle.
func (p *Project) IsPromoted() bool {
	return p.Bare == nil && !slices.ContainsFunc(p.Sources, isChart) && p.bundleForAllNamespaces() != ""
}

// bundleForAllNamespaces returns the file of a ClusterServiceVersion that has no other install mode, or is empty.
func (p *Project) bundleForAllNamespaces() string {
	for _, folder := range []string{"bundle/manifests", "config/manifests/bases"} {
		entries, _ := os.ReadDir(filepath.Join(p.Dir, folder))
		for _, entry := range entries {
			file := filepath.Join(folder, entry.Name())
			if strings.Contains(file, ".clusterserviceversion.") && isOnlyForAllNamespaces(filepath.Join(p.Dir, file)) {
				return file
			}
		}
	}
	return ""
}

func isOnlyForAllNamespaces(file string) bool {
	objects, _ := manifest.ReadFile(file) // A file that cannot be read grants nothing.
	var supported []any
	for _, o := range objects {
		modes, _, _ := unstructured.NestedSlice(o.Object, "spec", "installModes")
		for _, item := range modes {
			if mode, _ := item.(map[string]any); mode["supported"] == true {
				supported = append(supported, mode["type"])
			}
		}
	}
	return len(supported) == 1 && supported[0] == "AllNamespaces"
}
