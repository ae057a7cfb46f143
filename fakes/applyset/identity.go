package applyset

import (
	"crypto/sha256"
	"encoding/base64"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/fakes/applyset/internal/source"
)

const (
	syncGroup     = "configsync.gke.io"
	rootScope     = ":root"
	rootNamespace = "config-management-system"
)

// setID is the ID of the ApplySet with this parent, as KEP-3659 defines it.
func setID(parent source.Key) string {
	sum := sha256.Sum256([]byte(strings.Join([]string{parent.Name, parent.Namespace, parent.Kind, parent.Group}, ".")))
	return "applyset-" + base64.RawURLEncoding.EncodeToString(sum[:]) + "-v1"
}

// identity names a sync. The scope is rootScope or a RepoSync's namespace.
type identity struct{ scope, name string }

func (i identity) isRoot() bool { return i.scope == rootScope }

// key names the sync object, which is the parent of the set.
func (i identity) key() source.Key {
	if i.isRoot() {
		return source.Key{Group: syncGroup, Kind: "RootSync", Namespace: rootNamespace, Name: i.name}
	}
	return source.Key{Group: syncGroup, Kind: "RepoSync", Namespace: i.scope, Name: i.name}
}

func (i identity) resource() schema.GroupVersionResource {
	return schema.GroupVersionResource{Group: syncGroup, Version: "v1beta1", Resource: strings.ToLower(i.key().Kind) + "s"}
}

// confinedTo is the only namespace that the sync may write to; empty for any.
func (i identity) confinedTo() string {
	if i.isRoot() {
		return ""
	}
	return i.scope
}

func (i identity) id() string { return setID(i.key()) }

// manager is how the manager annotation of a member names the sync.
func (i identity) manager() string { return i.scope + "_" + i.name }

// parseManager is the inverse of manager.
func parseManager(manager string) identity {
	scope, name, _ := strings.Cut(manager, "_")
	return identity{scope, name}
}
