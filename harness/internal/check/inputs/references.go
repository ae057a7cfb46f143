package inputs

import (
	"fmt"
	"hash/crc32"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
)

// referable are the kinds that an object may name, by the word that gives a reference away.
var referable = []struct {
	word *regexp.Regexp
	// object lacks its name.
	object string
}{
	{named(`secrets?(name|ref|keyref)?s?$`), `{apiVersion: v1, kind: Secret}`},
	{named(`configmaps?(name|ref|keyref)?s?$`), `{apiVersion: v1, kind: ConfigMap}`},
	{named(`^namespaces?$`), `{apiVersion: v1, kind: Namespace}`},
	{named(`serviceaccount(name)?$`), `{apiVersion: v1, kind: ServiceAccount}`},
	{named(`existing.*(claim|pvc)(name)?$|^claimname$`), `{apiVersion: v1, kind: PersistentVolumeClaim,
	  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`},
	{named(`storageclass(name)?$`), `{apiVersion: storage.k8s.io/v1, kind: StorageClass,
	  provisioner: example.test/disk, allowVolumeExpansion: true}`},
	{named(`priorityclass(name)?$`), `{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, value: 1}`},
}

// ReferableKinds lists the kinds of the objects that References makes.
func ReferableKinds() (kinds []schema.GroupVersionKind) {
	for _, kind := range referable {
		kinds = append(kinds, (&unstructured.Unstructured{Object: parse(kind.object).(Content)}).GroupVersionKind())
	}
	return kinds
}

// A Need is an object that others name or select.
type Need struct {
	// Object is made up to meet it. It has a namespace only if the reference gives one.
	Object Content
	// Fields are those that refer to it.
	Fields []fieldpath.Path
	// Keys are those of a Secret or a ConfigMap that the references name, outright or by default.
	Keys []string
}

// References makes the objects that the given ones name or select, such as a Secret for a field that is called secretName.
func References(objects ...Content) (made []Content) {
	for _, need := range Needs(nil, objects...) {
		made = append(made, need.Object)
	}
	return made
}

// Needs lists what objects name or select. Their schema, which may be nil, tells the keys that a reference
// has by default, and the fields that name what the operator is to create. Those are left out.
func Needs(s *Schema, objects ...Content) []Need {
	var found needs
	for _, object := range objects {
		for _, name := range slices.Sorted(maps.Keys(object)) {
			if name != "metadata" && name != "status" {
				found.walk(mention{at: fieldpath.Of(name), schema: property(s, name)}, object[name])
			}
		}
	}
	return found
}

// A mention is a field that may refer to something.
type mention struct {
	at     fieldpath.Path
	schema *Schema
	// holder is the object that has the field, with its defaults.
	holder       Content
	holderSchema *Schema
}

type needs []Need

func (n *needs) walk(m mention, value any) {
	switch v := value.(type) {
	case Content:
		if object := selected(m.at, v); object != nil {
			n.add(m, object)
		}
		holder := withDefaults(v, m.schema).(Content)
		for _, name := range slices.Sorted(maps.Keys(v)) {
			n.walk(mention{m.at.Key(name), property(m.schema, name), holder, m.schema}, v[name])
		}
	case []any:
		m.at = m.at.Item("")
		if inner := items(m.schema); inner != nil {
			described := *inner
			described.Description = m.schema.Description + ". " + inner.Description
			m.schema = &described
		}
		for _, element := range v {
			n.walk(m, element)
		}
	case string:
		if object := referent(m.word(), v); object != nil && (object["kind"] == "Namespace" || !m.isOutput()) {
			n.add(m, object)
		}
	}
}

func (n *needs) add(m mention, object Content) {
	keys := m.keys()
	for _, namespace := range m.namespaces(object["kind"]) {
		placed := object
		if namespace != "" {
			placed = merge(object, Content{"metadata": Content{"namespace": namespace}}).(Content)
		}
		i := slices.IndexFunc(*n, func(need Need) bool { return identity(need.Object) == identity(placed) })
		if i < 0 {
			i, *n = len(*n), append(*n, Need{Object: maps.Clone(placed)})
		}
		need := &(*n)[i]
		need.Fields, need.Keys = append(need.Fields, m.at), append(need.Keys, keys...)
		addData(need.Object, m, keys)
	}
}

func identity(object Content) string {
	return fmt.Sprint(object["kind"], "/", get(object, "metadata.namespace"), "/", get(object, "metadata.name"))
}

// word is the one that says what a field refers to.
func (m mention) word() string {
	if m.at.Last() != "name" {
		return m.at.Last()
	}
	if kind, ok := m.holder["kind"].(string); ok && referent(kind, words[0]) != nil {
		return kind
	}
	// Kubernetes' own SecretKeySelector may stand in a field of any name.
	if key := property(m.holderSchema, "key"); key != nil && strings.Contains(key.Description, "key of the secret") {
		return "secret"
	}
	return parent(m.at).Last()
}

// description is the field's. That of a field which is just called name begins with its object's.
func (m mention) description() (text string) {
	if m.at.Last() == "name" && m.holderSchema != nil {
		text = m.holderSchema.Description + ". "
	}
	if m.schema != nil {
		text += m.schema.Description
	}
	return strings.Join(strings.Fields(text), " ")
}

// namespaces lists where the referent may be looked for. The empty name stands for the usual place.
func (m mention) namespaces(kind any) []string {
	name := m.at.Last()
	text := func(field string) string {
		namespace, _ := m.holder[field].(string)
		if len(validation.IsDNS1123Label(namespace)) > 0 {
			return ""
		}
		return namespace
	}
	own := text(strings.TrimSuffix(name, "Name") + "Namespace")
	switch {
	case kind == "Namespace" || kind == "StorageClass" || kind == "PriorityClass":
		return []string{""}
	case name == "name":
		return []string{text("namespace")}
	case own != "" || text("namespace") == "":
		return []string{own}
	}
	return []string{"", text("namespace")} // That field may be about something else.
}

var (
	isKeyField    = regexp.MustCompile(`^key$|Key$`)
	statedDefault = named("defaults? (?:to|is|value is):? [\"'`]([-._a-z0-9]+)[\"'`]")
)

// keys lists those that the fields beside a reference name, or have as their defaults.
func (m mention) keys() (keys []string) {
	values := Content{}
	if m.holderSchema != nil {
		for name, field := range m.holderSchema.Properties {
			if stated := statedDefault.FindStringSubmatch(field.Description); stated != nil && isKeyField.MatchString(name) {
				values[name] = stated[1]
			}
		}
	}
	maps.Copy(values, m.holder)
	var candidates []any
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if isKeyField.MatchString(name) {
			candidates = append(candidates, values[name])
		}
	}
	projected, _ := m.holder["items"].([]any) // A volume lists its keys there.
	for _, element := range projected {
		candidates = append(candidates, get(element, "key"))
	}
	for _, candidate := range candidates {
		if key, ok := candidate.(string); ok && len(validation.IsConfigMapKey(key)) == 0 {
			keys = append(keys, key)
		}
	}
	return keys
}

var (
	sentenceEnd = regexp.MustCompile(`[.;]( |$)`)
	// saysOutput needs the referent as its subject, since an input too may be described by what is created from it.
	saysOutput = named(`(secret|config ?map|service ?account)( object| resource)?( that| which)? (` + strings.Join([]string{
		`(is |will be )?(created|generated|written) by the (\w+ )?(operator|controller)`,
		`(will|to) be (\w+ly )?(created|generated|written)`,
		`to (create|generate)$`,
		`the (operator|controller) (will )?(create|generate|write)`,
	}, "|") + `)`)
	isConditional = named(`\b(if|unless|when|otherwise|not|needs?|has to|existing|default|instead)\b`)
)

// isOutput reports whether a field is known to name what the operator will create. An operator may refuse to take over such an object.
func (m mention) isOutput() bool {
	if m.holder["create"] == any(true) && m.at.Last() == "name" {
		return true
	}
	return slices.ContainsFunc(sentenceEnd.Split(m.description(), -1), func(sentence string) bool {
		return saysOutput.MatchString(sentence) && !isConditional.MatchString(sentence)
	})
}

// referent is the object that a field with such a word in its name refers to, or nil.
func referent(word, name string) Content {
	for _, kind := range referable {
		if kind.word.MatchString(word) && len(validation.IsDNS1123Subdomain(name)) == 0 {
			object := merge(parse(kind.object), Content{"metadata": Content{"name": name}}).(Content)
			if object["kind"] == "PriorityClass" && strings.HasPrefix(name, "system-") {
				return nil // Every cluster has those, and nobody may create one.
			}
			return object
		}
	}
	return nil
}

// selected is an object that a label selector matches, as for a field that is called namespaceSelector, or nil.
func selected(at fieldpath.Path, selector Content) Content {
	labels, _ := selector["matchLabels"].(Content)
	word, isSelector := strings.CutSuffix(strings.ToLower(at.Last()), "selector")
	if !isSelector || len(labels) == 0 {
		return nil
	}
	if word == "" {
		word = parent(at).Last()
	}
	object := referent(word, fmt.Sprintf("selected-%08x", crc32.ChecksumIEEE([]byte(Show(labels)))))
	if object != nil {
		object["metadata"].(Content)["labels"] = labels
	}
	return object
}
