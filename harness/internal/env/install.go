package env

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/reconform/reconform/harness/internal/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/apiclient"
	"github.com/reconform/reconform/harness/internal/steps"
)

// manifests is what a cluster starts with. CRDs go first; the rest keeps its order.
type manifests struct {
	crds, others []steps.Object
}

func readManifests(paths []string, harnessObjects bool) (m manifests, err error) {
	if harnessObjects {
		crds, err := apiclient.Parse(v1alpha1.CRDs)
		if err != nil {
			return m, err
		}
		for _, crd := range crds {
			m.add(steps.Object{File: "the harness objects", Unstructured: crd})
		}
	}
	var files []string
	for _, path := range paths {
		entries, err := os.ReadDir(path)
		if err != nil {
			files = append(files, path) // Reading it as a file tells what is wrong, if anything.
		}
		for _, entry := range entries {
			if slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(entry.Name())) && entry.Name() != "kustomization.yaml" {
				files = append(files, filepath.Join(path, entry.Name()))
			}
		}
	}
	for i, file := range files {
		if slices.Contains(files[i+1:], file) {
			continue
		}
		objects, err := steps.ReadFile(file)
		if err != nil {
			return m, err
		}
		for _, object := range objects {
			m.add(object)
		}
	}
	return m, nil
}

// add lets a later CRD replace an earlier one of the same name.
func (m *manifests) add(object steps.Object) {
	if object.GetKind() != "CustomResourceDefinition" {
		m.others = append(m.others, object)
		return
	}
	m.crds = append(slices.DeleteFunc(m.crds, func(o steps.Object) bool { return o.GetName() == object.GetName() }), object)
}

func (m manifests) install(ctx context.Context, client *apiclient.Client) error {
	var group errgroup.Group
	group.SetLimit(8)
	for _, object := range m.crds {
		group.Go(func() error { return placed(object, installCRD(ctx, client, object)) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for _, object := range m.others {
		if err := client.Apply(ctx, object.Unstructured, metav1.NamespaceDefault); err != nil {
			return placed(object, err)
		}
	}
	return nil
}

// installCRD returns when each served version is in the apiserver's discovery.
func installCRD(ctx context.Context, client *apiclient.Client, object steps.Object) error {
	created, err := client.Resource(apiextensionsv1.SchemeGroupVersion.WithResource("customresourcedefinitions")).
		Create(ctx, object.Unstructured, metav1.CreateOptions{})
	if err != nil {
		return err
	}
	var crd apiextensionsv1.CustomResourceDefinition
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(created.Object, &crd); err != nil {
		return err
	}
	for _, version := range crd.Spec.Versions {
		var missing error
		kind := schema.GroupVersionKind{Group: crd.Spec.Group, Version: version.Name, Kind: crd.Spec.Names.Kind}
		if err := wait.PollUntilContextTimeout(ctx, 20*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
			_, _, missing = client.Locate(ctx, kind, "")
			return missing == nil || !version.Served, nil
		}); err != nil {
			return errors.Join(missing, err)
		}
	}
	return nil
}

func placed(object steps.Object, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s:%d: %w", object.File, object.Line, err)
}
