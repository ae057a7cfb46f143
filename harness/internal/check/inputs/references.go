package inputs

import (
	"fmt"
	"hash/crc32"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/util/cert"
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
	{named(`storageclass(name)?$`), `{apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: example.test/disk, allowVolumeExpansion: true}`},
	{named(`priorityclass(name)?$`), `{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, value: 1}`},
}

// ReferableKinds lists the kinds of the objects that References makes.
func ReferableKinds() (kinds []schema.GroupVersionKind) {
	for _, kind := range referable {
		kinds = append(kinds, (&unstructured.Unstructured{Object: parse(kind.object).(Content)}).GroupVersionKind())
	}
	return kinds
}

// keyPair is a certificate and its key, in PEM. Each object's name has its own, so that it matters which one is referred to.
func keyPair(name string) (certificate, key string) {
	generate, _ := keyPairs.LoadOrStore(name, sync.OnceValues(func() (string, string) {
		certificate, key, err := cert.GenerateSelfSignedCertKey("example.test", nil, nil)
		if err != nil {
			panic(err) // Only a failing source of randomness gets here.
		}
		return string(certificate), string(key)
	}))
	return generate.(func() (string, string))()
}

var keyPairs, generated sync.Map

// IsGenerated reports whether References has put a value into a Secret or a ConfigMap. Such a value is no secret.
func IsGenerated(value string) bool {
	_, ok := generated.Load(value)
	return ok
}

var isCertificate = named(`\.(crt|pem)$|cert|bundle`)

// References makes the objects that the given ones name or select, such as a Secret for a field that is called secretName.
// A Secret or a ConfigMap has the key that the reference gives, and the usual ones for the field.
func References(objects ...Content) (made []Content) {
	index := map[string]Content{}
	add := func(object Content, at Path, siblings Content) {
		id := fmt.Sprint(object["kind"], "/", get(object, Path{"metadata", "name"}))
		if index[id] == nil {
			index[id], made = object, append(made, object)
		}
		key, _ := siblings["key"].(string)
		addData(index[id], at, key)
	}
	var walk func(at Path, value any, siblings Content)
	walk = func(at Path, value any, siblings Content) {
		switch v := value.(type) {
		case Content:
			if object := selected(at, v); object != nil {
				add(object, at, siblings)
			}
			for _, name := range slices.Sorted(maps.Keys(v)) {
				if len(at) > 0 || name != "metadata" {
					walk(at.with(name), v[name], v)
				}
			}
		case []any:
			for _, element := range v {
				walk(at.with(item), element, nil)
			}
		case string:
			if object := referent(at, v); object != nil {
				add(object, at, siblings)
			}
		}
	}
	for _, object := range objects {
		walk(nil, object, nil)
	}
	return made
}

// referent is the object that a field names, or nil.
func referent(at Path, name string) Content {
	word := at.name()
	if word == "name" {
		word = at.parent().name()
	}
	for _, kind := range referable {
		if kind.word.MatchString(word) && len(validation.IsDNS1123Subdomain(name)) == 0 {
			return merge(parse(kind.object), Content{"metadata": Content{"name": name}}).(Content)
		}
	}
	return nil
}

// selected is an object that a label selector matches, as for a field that is called namespaceSelector, or nil.
func selected(at Path, selector Content) Content {
	labels, _ := selector["matchLabels"].(Content)
	word, isSelector := strings.CutSuffix(strings.ToLower(at.name()), "selector")
	if !isSelector || len(labels) == 0 {
		return nil
	}
	if word == "" {
		word = at.parent().name()
	}
	object := referent(Path{word}, fmt.Sprintf("selected-%08x", crc32.ChecksumIEEE([]byte(Show(labels)))))
	if object != nil {
		object["metadata"].(Content)["labels"] = labels
	}
	return object
}

func addData(object Content, at Path, key string) {
	section := map[any]string{"Secret": "stringData", "ConfigMap": "data"}[object["kind"]]
	if section == "" {
		return
	}
	name := fmt.Sprint(get(object, Path{"metadata", "name"}))
	data := Content{"username": "generated-user", "password": "generated-password-" + name}
	if named(`tls|ssl|cert|(^|\.)ca`).MatchString(at.String()) {
		certificate, private := keyPair(name)
		data = Content{"tls.crt": certificate, "tls.key": private, "ca.crt": certificate}
	}
	if isCertificate.MatchString(key) {
		data[key], _ = keyPair(name)
	} else if key != "" && data[key] == nil {
		data[key] = "generated-value-" + name
	}
	for _, value := range data {
		generated.Store(value, true)
	}
	object[section] = merge(object[section], data)
}
