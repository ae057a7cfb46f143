package suite

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/reconform/reconform/harness/internal/apiclient"
	"github.com/reconform/reconform/harness/internal/steps"
)

func isCRD(o steps.Object) bool { return o.GetKind() == "CustomResourceDefinition" }

// manifests reads the CRDs of crdDir, then everything in manifestDirs, at any depth.
func (c *Config) manifests() ([]steps.Object, error) {
	var all []steps.Object
	for i, dir := range append([]string{c.CRDDir}, c.ManifestDirs...) {
		if dir == "" {
			continue
		}
		err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || !slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(path)) {
				return err
			}
			objects, err := steps.ReadFile(path)
			if i == 0 {
				objects = slices.DeleteFunc(objects, func(o steps.Object) bool { return !isCRD(o) })
			}
			all = append(all, objects...)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// install creates each object in turn or, as kuttl does, merges it into one that exists.
func install(ctx context.Context, client *apiclient.Client, config *rest.Config, objects []steps.Object) error {
	var unserved []*apiextensionsv1.CustomResourceDefinition
	for i, o := range objects {
		live, err := createOrMerge(ctx, client, o)
		if err == nil && isCRD(o) {
			unserved = append(unserved, &apiextensionsv1.CustomResourceDefinition{})
			err = runtime.DefaultUnstructuredConverter.FromUnstructured(live, unserved[len(unserved)-1])
		}
		if err != nil {
			return fmt.Errorf("%s:%d: %s %s: %w", o.File, o.Line, o.GetKind(), o.GetName(), err)
		}
		if unserved != nil && (i+1 == len(objects) || !isCRD(objects[i+1])) {
			if err := envtest.WaitForCRDs(config, unserved, envtest.CRDInstallOptions{PollInterval: 25 * time.Millisecond, MaxTime: time.Minute}); err != nil {
				return fmt.Errorf("waiting for the CRDs to be served: %w", err)
			}
			unserved = nil
		}
	}
	return nil
}

func createOrMerge(ctx context.Context, client *apiclient.Client, o steps.Object) (map[string]any, error) {
	resource, namespace, err := client.Locate(ctx, o.GroupVersionKind(), cmp.Or(o.GetNamespace(), metav1.NamespaceDefault))
	if err != nil {
		return nil, err
	}
	objects := client.Resource(resource).Namespace(namespace)
	live, err := objects.Create(ctx, o.Unstructured, metav1.CreateOptions{})
	if apierrors.IsAlreadyExists(err) {
		var patch []byte
		if patch, err = o.MarshalJSON(); err == nil {
			live, err = objects.Patch(ctx, o.GetName(), types.MergePatchType, patch, metav1.PatchOptions{})
		}
	}
	if err != nil {
		return nil, err
	}
	return live.Object, nil
}
