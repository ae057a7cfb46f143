// Package install puts manifests into a cluster.
package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
)

// Method is how an object other than a CRD is written.
type Method int

const (
	// Apply applies it server-side, by force.
	Apply Method = iota
	// CreateOrMerge creates it, or merges it into one that exists, as kuttl does. It lets unknown fields pass.
	CreateOrMerge
)

// Installer puts objects into one cluster.
type Installer struct {
	Client *apiclient.Client
	// Namespace is for the objects that name none. It is "default" by default.
	Namespace string
	Method    Method
}

// Install writes the CRDs first and waits until they are served, and then writes the other objects in their order.
// Of two CRDs with one name, the later counts.
func (i Installer) Install(ctx context.Context, objects []manifest.Object) error {
	crds := map[string]manifest.Object{}
	for _, o := range objects {
		if manifest.IsCRD(o) {
			crds[o.GetName()] = o
		}
	}
	var group errgroup.Group
	group.SetLimit(8)
	for _, crd := range crds {
		group.Go(func() error { return crd.Wrap(i.installCRD(ctx, crd)) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for _, o := range objects {
		var err error
		switch {
		case manifest.IsCRD(o):
		case i.Method == Apply:
			// Apply sets the namespace, and the objects may be shared with other clusters.
			err = i.Client.Apply(ctx, o.DeepCopy(), cmp.Or(i.Namespace, metav1.NamespaceDefault))
		default:
			_, err = i.createOrMerge(ctx, o)
		}
		if err != nil {
			return o.Wrap(err)
		}
	}
	return nil
}

// installCRD returns when each served version is in the apiserver's discovery.
func (i Installer) installCRD(ctx context.Context, o manifest.Object) error {
	live, err := i.createOrMerge(ctx, o)
	if err != nil {
		return err
	}
	var crd apiextensionsv1.CustomResourceDefinition
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(live.Object, &crd); err != nil {
		return err
	}
	for _, version := range crd.Spec.Versions {
		var missing error
		kind := schema.GroupVersionKind{Group: crd.Spec.Group, Version: version.Name, Kind: crd.Spec.Names.Kind}
		if err := wait.PollUntilContextTimeout(ctx, 20*time.Millisecond, limits.Time.CRD, true, func(ctx context.Context) (bool, error) {
			_, _, missing = i.Client.Locate(ctx, kind, "")
			return missing == nil || !version.Served, nil
		}); err != nil {
			return errors.Join(missing, err)
		}
	}
	return nil
}

func (i Installer) createOrMerge(ctx context.Context, o manifest.Object) (live *unstructured.Unstructured, err error) {
	resource, namespace, err := i.Client.Locate(ctx, o.GroupVersionKind(), cmp.Or(o.GetNamespace(), i.Namespace, metav1.NamespaceDefault))
	client := i.Client.Resource(resource).Namespace(namespace)
	if err == nil {
		live, err = client.Create(ctx, o.Unstructured, metav1.CreateOptions{})
	}
	if apierrors.IsAlreadyExists(err) {
		var patch []byte
		if patch, err = o.MarshalJSON(); err == nil {
			live, err = client.Patch(ctx, o.GetName(), types.MergePatchType, patch, metav1.PatchOptions{})
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", o.GetKind(), o.GetName(), err)
	}
	return live, nil
}

// RBAC applies the files with a ServiceAccount's roles and bindings, in its own namespace if it names one.
// Other sandboxes may depend on what the files hold, so it is never removed.
func (i Installer) RBAC(ctx context.Context, account subject.ServiceAccount, resolve func(path string) string) error {
	if account.Namespace != "" {
		i.Namespace = account.Namespace
		if err := i.Client.Apply(ctx, apiclient.Namespace(i.Namespace), ""); err != nil {
			return err
		}
	}
	for _, path := range account.RBAC {
		objects, err := manifest.ReadFile(resolve(path))
		if err == nil {
			err = i.Install(ctx, objects)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
