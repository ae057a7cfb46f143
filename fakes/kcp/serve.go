package kcp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
)

// servedFrom marks the fake's own CRDs, with the name of the schema.
const servedFrom = "reconform.test/served-from"

type revision struct {
	uid        types.UID
	generation int64
}

// refusal says why a schema is not served. Retrying would not help; a change to some object might.
type refusal struct{ error }

func refuse(format string, args ...any) error { return refusal{fmt.Errorf(format, args...)} }

var errPending = refuse("the type is not established yet")

func listedSchemas(export *unstructured.Unstructured) []string {
	names, _, _ := unstructured.NestedStringSlice(export.Object, "spec", "latestResourceSchemas")
	return names
}

// crdName reads a schema's name, which is <prefix>.<plural>.<group>.
func crdName(schemaName string) string {
	_, name, _ := strings.Cut(schemaName, ".")
	return name
}

// serveSchemas keeps a CRD for each listed schema. For each, it returns nil or why it is not served.
func (s *standIn) serveSchemas(ctx context.Context) (map[string]error, error) {
	outcomes := map[string]error{}
	servedBy := map[string]string{}
	var errs []error
	for _, export := range s.all(exports) {
		for _, name := range listedSchemas(export) {
			err := s.serve(ctx, name, servedBy)
			outcomes[name] = err
			if !errors.As(err, &refusal{}) {
				errs = append(errs, err)
			}
		}
	}
	for _, crd := range s.all(crds) {
		if crd.GetAnnotations()[servedFrom] == "" || servedBy[crd.GetName()] != "" || crd.GetDeletionTimestamp() != nil {
			continue
		}
		delete(s.discovered, crd.GetName())
		if err := s.client.Resource(crds).Delete(ctx, crd.GetName(), metav1.DeleteOptions{}); !apierrors.IsNotFound(err) {
			errs = append(errs, err)
		}
	}
	return outcomes, errors.Join(errs...)
}

// serve returns nil once clients can use the schema's type. It notes in servedBy that the CRD is taken.
func (s *standIn) serve(ctx context.Context, name string, servedBy map[string]string) error {
	schema, crd := s.get(schemas, name), s.get(crds, crdName(name))
	installed := crd != nil && crd.GetAnnotations()[servedFrom] == ""
	if other := servedBy[crdName(name)]; other != "" && other != name && !installed {
		return refuse("%s already serves this resource", other)
	}
	servedBy[crdName(name)] = name
	if schema == nil {
		return refuse("there is no such APIResourceSchema")
	}
	if installed {
		// A CRD that the profile installed stands for every schema of its resource.
		return nil
	}

	var err error
	want := crdFor(schema)
	switch {
	case crd == nil:
		_, err = s.client.Resource(crds).Create(ctx, want, metav1.CreateOptions{})
	case crd.GetDeletionTimestamp() != nil:
		return refuse("an earlier type of this name is still being deleted")
	case crd.GetAnnotations()[servedFrom] != name:
		want.SetResourceVersion(crd.GetResourceVersion())
		_, err = s.client.Resource(crds).Update(ctx, want, metav1.UpdateOptions{})
	default:
		return s.discover(ctx, crd)
	}
	switch {
	case apierrors.IsInvalid(err) || apierrors.IsBadRequest(err):
		return refusal{err}
	case err != nil:
		return err
	}
	return errPending
}

func crdFor(schema *unstructured.Unstructured) *unstructured.Unstructured {
	spec, _, _ := unstructured.NestedMap(schema.Object, "spec")
	versions, _ := spec["versions"].([]any)
	for _, item := range versions {
		if version, ok := item.(map[string]any); ok {
			version["schema"] = map[string]any{"openAPIV3Schema": version["schema"]}
		}
	}
	crd := &unstructured.Unstructured{Object: map[string]any{"spec": spec}}
	crd.SetGroupVersionKind(crds.GroupVersion().WithKind("CustomResourceDefinition"))
	crd.SetName(crdName(schema.GetName()))
	crd.SetAnnotations(map[string]string{servedFrom: schema.GetName()})
	return crd
}

// discover returns nil once discovery shows every served version of the CRD.
func (s *standIn) discover(ctx context.Context, crd *unstructured.Unstructured) error {
	current := revision{crd.GetUID(), crd.GetGeneration()}
	if s.discovered[crd.GetName()] == current {
		return nil
	}
	conditions, _, _ := unstructured.NestedSlice(crd.Object, "status", "conditions")
	if !slices.ContainsFunc(conditions, func(item any) bool {
		condition, _ := item.(map[string]any)
		return condition["type"] == "Established" && condition["status"] == "True"
	}) {
		return errPending
	}

	plural, group, _ := strings.Cut(crd.GetName(), ".")
	versions, _, _ := unstructured.NestedSlice(crd.Object, "spec", "versions")
	for _, item := range versions {
		version, _ := item.(map[string]any)
		if version["served"] != true {
			continue
		}
		list, err := s.discovery.ServerResourcesForGroupVersionWithContext(ctx, fmt.Sprintf("%s/%s", group, version["name"]))
		if err != nil || !slices.ContainsFunc(list.APIResources, func(r metav1.APIResource) bool { return r.Name == plural }) {
			return errors.Join(errors.New("discovery does not show the type yet"), err)
		}
	}
	s.discovered[crd.GetName()] = current
	return nil
}
