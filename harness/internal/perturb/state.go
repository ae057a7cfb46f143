package perturb

import (
	"crypto/sha256"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/reconform/reconform/harness/internal/session"
)

const namespaceMask = "$NAMESPACE"

var (
	uuid      = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	timestamp = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)`)
	hash      = regexp.MustCompile(`[0-9a-f]{8,}`)
)

// thing is an object or a Kong entity, named in a way that holds from run to run.
type thing struct{ kind, name string }

func (t thing) String() string { return t.kind + " " + t.name }

// fields has the values at each path. A path has several if several things come to one name.
type fields map[string][]string

// state is the end of a run, less what is sure to differ in any other.
type state struct {
	namespace        string
	things           map[thing]fields
	created, deleted map[thing]int
	// rejected says that Kong refused a push.
	rejected bool
	// blockedSooner are the ends of this run, had Kong's first rejection come earlier in its step.
	blockedSooner []*state
}

func newState(namespace string) *state {
	return &state{namespace: namespace, things: map[thing]fields{}, created: map[thing]int{}, deleted: map[thing]int{}}
}

func (s *state) maskValue(text string) string {
	text = strings.ReplaceAll(text, s.namespace, namespaceMask)
	return timestamp.ReplaceAllString(uuid.ReplaceAllString(text, "<uid>"), "<time>")
}

// maskName also masks hashes, which in a name often stand for the namespace.
func (s *state) maskName(text string) string {
	return hash.ReplaceAllString(s.maskValue(text), "<hash>")
}

func (s *state) identify(w session.Write) thing {
	name := w.Name
	if w.GenerateName != "" {
		name = w.GenerateName + "*"
	}
	return thing{resourceOf(w.Ref, s.namespace), s.maskName(path.Join(w.Namespace, name))}
}

func (s *state) tally(t thing, w session.Write) {
	if w.Created {
		s.created[t]++
	}
	if w.Gone {
		s.deleted[t]++
	}
}

func (s *state) addObject(t thing, object *unstructured.Unstructured) {
	f := flattener{state: s, generation: object.GetGeneration(), secret: object.GetKind() == "Secret"}
	object.SetFinalizers(slices.Sorted(slices.Values(object.GetFinalizers())))
	if annotations := object.GetAnnotations(); annotations != nil {
		for key, value := range annotations {
			annotations[key] = canonical(value)
		}
		object.SetAnnotations(annotations)
	}
	for _, bookkeeping := range []string{"name", "namespace", "uid", "resourceVersion", "creationTimestamp", "generation", "managedFields"} {
		unstructured.RemoveNestedField(object.Object, "metadata", bookkeeping)
	}
	f.add(t, object.Object)
}

// canonical gives a JSON object one spelling. A controller's create and patch may encode the same manifest differently.
func canonical(text string) string {
	var object map[string]any
	if json.Unmarshal([]byte(text), &object) != nil {
		return text
	}
	encoded, _ := json.Marshal(object) // What was decoded encodes.
	return string(encoded)
}

func (s *state) addEntity(section, name string, entity map[string]any) {
	delete(entity, "created_at")
	delete(entity, "updated_at")
	f := flattener{state: s, secret: strings.HasSuffix(section, "_credentials") || strings.HasSuffix(section, "_secrets")}
	f.add(thing{section, s.maskName(name)}, entity)
}

type flattener struct {
	*state
	generation int64
	// secret keeps the values out of a report.
	secret bool
	into   fields
}

func (f flattener) add(t thing, content map[string]any) {
	if f.things[t] == nil {
		f.things[t] = fields{}
	}
	f.into = f.things[t]
	f.walk("", content)
}

func (f flattener) walk(at string, value any) {
	switch v := value.(type) {
	case nil:
	case map[string]any:
		for key, item := range v {
			// How often the spec was written is no part of the result. Whether the status has kept up is.
			if observed, ok := item.(int64); ok && key == "observedGeneration" {
				item = fmt.Sprintf("generation%+d", observed-f.generation)
			}
			f.walk(at+"."+f.maskName(key), item)
		}
	case []any:
		for i, item := range v {
			index := strconv.Itoa(i)
			if condition, ok := item.(map[string]any); ok && strings.HasSuffix(at, ".conditions") {
				index = fmt.Sprint(condition["type"])
			}
			f.walk(at+"["+index+"]", item)
		}
	default:
		text := f.maskValue(fmt.Sprint(v))
		if f.secret && !strings.HasPrefix(at, ".metadata.labels") {
			text = fmt.Sprintf("<secret %.2x>", sha256.Sum256([]byte(text)))
		}
		at = strings.TrimPrefix(at, ".")
		i, _ := slices.BinarySearch(f.into[at], text)
		f.into[at] = slices.Insert(f.into[at], i, text)
	}
}
