package execute

import (
	"context"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/sandbox"
)

func (x *Executor) rewrite(ctx context.Context, ref tap.Ref, version string) error {
	ref.Resource.Version = version
	// The operator may write a status in between.
	return unlessGone(retry.RetryOnConflict(retry.DefaultRetry, func() error {
		converted, err := x.resource(ref).Get(ctx, ref.Name, metav1.GetOptions{})
		if err == nil {
			_, err = x.resource(ref).Update(ctx, converted, metav1.UpdateOptions{})
		}
		return err
	}), ref)
}

// DefinitionOf reads the CRD of an object's kind. It is empty for one of Kubernetes' own kinds.
func DefinitionOf(ctx context.Context, host *sandbox.Host, ref tap.Ref) (*apiextensionsv1.CustomResourceDefinition, error) {
	crds := host.Direct(tap.Ref{Resource: apiextensionsv1.SchemeGroupVersion.WithResource("customresourcedefinitions")})
	crd, err := apiclient.Get[apiextensionsv1.CustomResourceDefinition](ctx, crds, ref.Resource.GroupResource().String())
	if apierrors.IsNotFound(err) {
		return &apiextensionsv1.CustomResourceDefinition{}, nil
	}
	return crd, err
}

// deprecatedSchema returns nil unless a version of an object's kind is deprecated.
func (x *Executor) deprecatedSchema(ctx context.Context, ref tap.Ref, version string) (*apiextensionsv1.JSONSchemaProps, error) {
	crd, err := DefinitionOf(ctx, x.sandbox.Host, ref)
	if err != nil {
		return nil, err
	}
	for _, v := range crd.Spec.Versions {
		if v.Name == version && v.Deprecated {
			return v.Schema.OpenAPIV3Schema, nil
		}
	}
	return nil, nil
}
