package api

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Labels, annotations and finalizers.
const (
	Prefix = "syncagent.kcp.io/"

	AgentName        = Prefix + "agent-name"
	SourceGeneration = Prefix + "source-generation"
	Finalizer        = Prefix + "cleanup"

	// These link a copy to its primary.
	RemoteCluster       = Prefix + "remote-object-cluster"
	RemoteNamespaceHash = Prefix + "remote-object-namespace-hash"
	RemoteNameHash      = Prefix + "remote-object-name-hash"
	RemoteNamespace     = Prefix + "remote-object-namespace"
	RemoteName          = Prefix + "remote-object-name"

	// RelatedPrefix starts the annotations that tell a primary's owner what came up with it.
	RelatedPrefix = "related-resources.syncagent.kcp.io/"

	// kcp puts Cluster on every object, and Path on a LogicalCluster.
	Cluster = "kcp.io/cluster"
	Path    = "kcp.io/path"
)

// The resources that the agent knows by name.
var (
	PublishedResources = schema.GroupVersionResource{Group: "syncagent.kcp.io", Version: "v1alpha1", Resource: "publishedresources"}

	Exports         = schema.GroupVersionResource{Group: "apis.kcp.io", Version: "v1alpha1", Resource: "apiexports"}
	Schemas         = schema.GroupVersionResource{Group: "apis.kcp.io", Version: "v1alpha1", Resource: "apiresourceschemas"}
	EndpointSlices  = schema.GroupVersionResource{Group: "apis.kcp.io", Version: "v1alpha1", Resource: "apiexportendpointslices"}
	Bindings        = schema.GroupVersionResource{Group: "apis.kcp.io", Version: "v1alpha1", Resource: "apibindings"}
	LogicalClusters = schema.GroupVersionResource{Group: "core.kcp.io", Version: "v1alpha1", Resource: "logicalclusters"}

	CRDs       = schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"}
	Events     = schema.GroupVersionResource{Version: "v1", Resource: "events"}
	Namespaces = schema.GroupVersionResource{Version: "v1", Resource: "namespaces"}
	Secrets    = schema.GroupVersionResource{Version: "v1", Resource: "secrets"}
)

// Digest returns 20 hex digits that stand for parts in a name.
func Digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:10])
}
