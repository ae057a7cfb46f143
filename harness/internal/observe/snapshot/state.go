package snapshot

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

// NamespaceMask stands for the sandbox's namespace.
const NamespaceMask = "$NAMESPACE"

// TimeMask stands for a timestamp.
const TimeMask = "<time>"

var (
	uuid      = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	timestamp = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)`)
	hash      = regexp.MustCompile(`[0-9a-f]{8,}`)
	// tokenVolume is the name that admission draws for a Pod's token mount.
	tokenVolume = regexp.MustCompile(`\bkube-api-access-\w{5}\b`)
)

// byproducts are what Kubernetes' own controllers make for their bookkeeping. How many there are, and what they are called,
// depends on the states that a workload has passed through, and not on where it has ended.
var byproducts = []string{
	"replicasets.apps", "controllerrevisions.apps", "endpoints", "endpointslices.discovery.k8s.io", "persistentvolumes",
}

// Key names an object, or an entity of a dependency, in a way that holds from run to run.
type Key struct{ Kind, Name string }

func (k Key) String() string { return k.Kind + " " + k.Name }

// Fields has the values at each path. A path has several if several objects come to one Key.
type Fields map[fieldpath.Path][]string

// Object is an object that was found in a sandbox.
type Object struct {
	trace.Entry
	Content *unstructured.Unstructured
}

// State is what a sandbox holds, less what is sure to differ in any other.
type State struct {
	// Items is what exists.
	Items map[Key]Fields
	// Blocked says that a dependency has refused what the subject sent it, and keeps an earlier state.
	Blocked bool
	// Alternatives are the states in which this run would have ended, had it been blocked earlier in the same step.
	Alternatives []*State

	namespace string
	// kinds has the kind of each resource.
	kinds map[string]string
	// inherited marks the objects that were there before the run, and that it changed.
	inherited map[Key]bool
	// created and deleted count what the subject did.
	created, deleted map[Key]int
}

// A Source adds what a dependency holds to a State.
type Source interface {
	AddTo(*State) (*State, error)
}

// New describes the objects in the sandbox with the given namespace.
func New(namespace string, objects []Object) *State {
	s := &State{
		namespace: namespace, Items: map[Key]Fields{}, kinds: map[string]string{},
		inherited: map[Key]bool{}, created: map[Key]int{}, deleted: map[Key]int{},
	}
	for _, o := range objects {
		// Each control plane publishes an authority of its own.
		isByproduct := slices.ContainsFunc(byproducts, o.Is) || o.Name == "kube-root-ca.crt"
		if o.Tested || !isByproduct && !isAggregated(o) {
			s.addObject(o)
		}
	}
	return s
}

// Clone returns a State to which entities can be added without changing s.
func (s *State) Clone() *State {
	clone := *s
	clone.Items, clone.Alternatives = maps.Clone(s.Items), nil
	return &clone
}

// Count takes account of how often the subject created and deleted each object.
func (s *State) Count(writes []trace.Write) {
	generated := map[tap.Ref]string{} // The answer to a deletion does not say how the name came about.
	// A deletion counts when it begins. Whoever takes off the last finalizer only ends it.
	deleting := map[tap.Ref]bool{}
	for _, w := range writes {
		if w.GenerateName != "" {
			generated[w.Ref] = w.GenerateName
		}
		begins := w.Verb == "delete" && w.Changed && !deleting[w.Unversioned()]
		if begins || w.Gone || w.Created {
			deleting[w.Unversioned()] = begins && !w.Gone
		}
		if !w.BySubject() || w.IsEvent() || w.Name == "" {
			continue
		}
		if w.Created {
			s.created[s.KeyOf(w.Ref, generated[w.Ref])]++
		}
		if begins {
			s.deleted[s.KeyOf(w.Ref, generated[w.Ref])]++
		}
	}
}

// ResourceName names a resource in a way that holds from run to run.
func ResourceName(ref tap.Ref, namespace string) string {
	name := strings.ReplaceAll(ref.Resource.GroupResource().String(), namespace, "NS")
	if ref.Cluster != "" {
		name += "@" + ref.Cluster
	}
	return name
}

// KeyOf gives an object its Key. generateName is empty unless the apiserver chose the name.
func (s *State) KeyOf(ref tap.Ref, generateName string) Key {
	if generateName != "" {
		ref.Name = generateName + "*"
	}
	return Key{ResourceName(ref, s.namespace), s.maskName(path.Join(ref.Namespace, ref.Name))}
}

func (s *State) maskValue(text string) string {
	text = strings.ReplaceAll(text, s.namespace, NamespaceMask)
	if len(text) < len(time.DateTime) {
		return text
	}
	text = tokenVolume.ReplaceAllString(text, "kube-api-access-*")
	return timestamp.ReplaceAllString(uuid.ReplaceAllString(text, "<uid>"), TimeMask)
}

// maskName also masks hashes, which in a name often stand for the namespace.
func (s *State) maskName(text string) string {
	return hash.ReplaceAllString(s.maskValue(text), "<hash>")
}

// isAggregated is true of a ClusterRole whose rules only repeat those of others.
func isAggregated(o Object) bool {
	return o.Is("clusterroles.rbac.authorization.k8s.io") && o.Content.Object["aggregationRule"] != nil
}

func (s *State) addObject(o Object) {
	key := s.KeyOf(o.Ref, o.Content.GetGenerateName())
	s.inherited[key], s.kinds[key.Kind] = !o.Created, o.Content.GetKind()
	isSecret := func(at fieldpath.Path) bool {
		return o.Content.GetKind() == "Secret" && at.Under("data", "stringData", "metadata.annotations")
	}
	if o.Tested || !o.Is("pods") {
		s.flatten(key, normalized(o), keysOf(o.Content), isSecret)
		return
	}
	// A workload's Pod repeats its template, which is compared there. The rest is the fakes' doing.
	if owner := metav1.GetControllerOf(o.Content); owner != nil && owner.Kind == "ReplicaSet" {
		key.Name = strings.TrimSuffix(key.Name, s.maskName(o.Content.GetLabels()["pod-template-hash"])+"-*") + "*"
	}
	s.flatten(key, map[string]any{"kind": "Pod"}, nil, isSecret)
}

// normalized is a copy of an object's content, without what the apiserver keeps for itself.
func normalized(o Object) map[string]any {
	object := &unstructured.Unstructured{Object: relateGenerations(o.Content.Object, o.Content.GetGeneration()).(map[string]any)}
	object.SetFinalizers(slices.Sorted(slices.Values(object.GetFinalizers())))
	if annotations := object.GetAnnotations(); annotations != nil {
		for name, value := range annotations {
			annotations[name] = canonical(value)
		}
		object.SetAnnotations(annotations)
	}
	for _, field := range []string{"name", "namespace", "uid", "resourceVersion", "creationTimestamp", "generation", "managedFields"} {
		unstructured.RemoveNestedField(object.Object, "metadata", field)
	}
	if isAggregated(o) {
		delete(object.Object, "rules")
	}
	return object.Object
}

// Kind is the kind of a resource of which the State has an object, and is otherwise empty.
func (s *State) Kind(resource string) string { return s.kinds[resource] }

// canonical gives a JSON object one spelling. A controller's create and patch may encode the same manifest differently.
func canonical(text string) string {
	var object map[string]any
	if json.Unmarshal([]byte(text), &object) != nil {
		return text
	}
	encoded, _ := json.Marshal(object) // What was decoded encodes.
	return string(encoded)
}

// AddEntity adds something that a dependency holds. If it is secret, only digests of its values are kept.
func (s *State) AddEntity(kind, name string, content map[string]any, secret bool) {
	s.flatten(Key{kind, s.maskName(name)}, content, nil, func(fieldpath.Path) bool { return secret })
}

// IsTime reports whether a text has a timestamp in it.
func IsTime(text string) bool { return timestamp.MatchString(text) }

// Namespace is that of the sandbox.
func (s *State) Namespace() string { return s.namespace }
