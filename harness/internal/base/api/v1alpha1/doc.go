// Package v1alpha1 defines the harness objects, through which scenarios drive the harness.
//
// +groupName=reconform.test
package v1alpha1

import _ "embed"

//go:generate sh -c "go tool controller-gen crd paths=. output:stdout > crds.yaml"

// Group and Version make up the objects' apiVersion.
const (
	Group   = "reconform.test"
	Version = "v1alpha1"
)

// CRDs holds the definitions of all harness objects, as a YAML stream.
//
//go:embed crds.yaml
var CRDs []byte
