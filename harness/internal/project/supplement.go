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

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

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

// BorrowCRDs looks for a kind's CRD in the Go modules that the program imports. It returns the CRDs of that folder
// which the project does not have. An empty Kind stands for any of that group and version.
func (p *Project) BorrowCRDs(ctx context.Context, wanted schema.GroupVersionKind) Supplement {
	for _, module := range gobuild.Imports(ctx, p.Dir, p.target) {
		for _, folder := range crdFoldersOf(module.Dir, wanted.Group) {
			crds := slices.DeleteFunc(crdsIn(folder), func(o manifest.Object) bool {
				return slices.ContainsFunc(p.Manifests, func(own manifest.Object) bool { return manifest.IsCRD(own) && own.GetName() == o.GetName() })
			})
			if slices.ContainsFunc(crds, func(crd manifest.Object) bool { return serves(crd, wanted) }) {
				return Supplement{crds, fmt.Sprintf("the operator needs %s, so it gets %s from %s of the module %s. No controller serves them",
					wanted.GroupVersion(), count(len(crds), "CRD"), relativeTo(module.Dir, folder), module.Path)}
			}
		}
	}
	return Supplement{}
}

func serves(crd manifest.Object, wanted schema.GroupVersionKind) bool {
	return slices.ContainsFunc(render.KindsOf(crd), func(kind schema.GroupVersionKind) bool {
		return kind.GroupVersion() == wanted.GroupVersion() && (wanted.Kind == "" || kind.Kind == wanted.Kind)
	})
}

// crdFoldersOf lists the folders of a module that may have a CRD of the group, those with the shortest path first.
func crdFoldersOf(dir, group string) (folders []string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == "testdata" {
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
	hasRole := slices.ContainsFunc(p.Manifests, func(o manifest.Object) bool { return p.ownRoleBinding(o) != nil })
	for _, folder := range []string{"bundle/manifests", "config/manifests/bases"} {
		entries, _ := os.ReadDir(filepath.Join(p.Dir, folder))
		for _, entry := range entries {
			file := filepath.Join(folder, entry.Name())
			if hasRole && strings.Contains(file, ".clusterserviceversion.") && isOnlyForAllNamespaces(filepath.Join(p.Dir, file)) {
				return Supplement{
					Objects: p.clusterWide(p.Workload.Name+"-namespaces", []any{viewsNamespaces()}),
					Warning: "the operator's roles do not let it list Namespaces. It gets that right, as it would from " +
						"the Operator Lifecycle Manager with " + file + ". If it is also installed in another way, that is a bug",
				}
			}
		}
	}
	return Supplement{}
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
