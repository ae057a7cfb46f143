package merge

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
)

// identityField is added to each entry of a keyed list for the length of a merge.
const identityField = "reconform.test/identity"

// secondKeys names, by merge key, the field that tells apart two entries which
// rightly share that key, and the field's default.
var secondKeys = map[string]struct{ field, fallback string }{
	"port":          {"protocol", "TCP"},
	"containerPort": {"protocol", "TCP"},
	"topologyKey":   {"whenUnsatisfiable", ""},
}

// align prepares the three versions for a strategic merge, in place.
//
// A map or merged list that the manifest has dropped is declared empty, so that
// the merge removes our entries one by one and leaves those of others. Structs
// are removed whole: what else is in them are the apiserver's defaults.
//
// Each entry of a keyed list gets an identity that is unique in its list.
func (v versions) align(l layout, path string) error {
	keys := Object{}
	for _, object := range []Object{v.base, v.manifest, v.live} {
		maps.Copy(keys, object)
	}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		field, meta := l.field(key)
		var err error
		switch {
		case field.is(reflect.Map):
			if v.dropped(key) {
				v.manifest[key] = Object{}
			}
		case isMergedList(meta):
			if v.dropped(key) {
				v.manifest[key] = []any{}
			}
			err = v.alignList(key, meta.GetPatchMergeKey(), field.element(), path+"."+key)
		case field.goType != nil:
			err = v.child(key).align(field, path+"."+key)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (v versions) alignList(key, mergeKey string, l layout, path string) error {
	var lists [3][]Object
	for i, object := range []Object{v.base, v.manifest, v.live} {
		list, _ := object[key].([]any)
		for at, item := range list {
			entry, isObject := item.(Object)
			if item == nil || isObject != (mergeKey != "") {
				return fmt.Errorf("%s[%d]: %v is not an entry of this list", path, at, item)
			}
			if isObject {
				lists[i] = append(lists[i], entry)
			}
		}
	}
	shared := slices.ContainsFunc(lists[:], func(list []Object) bool { return sharesKey(list, mergeKey) })
	base, manifest, live := identify(lists[0], mergeKey, shared), identify(lists[1], mergeKey, shared), identify(lists[2], mergeKey, shared)

	// An entry that several versions have is aligned again, which changes nothing.
	for _, entry := range slices.Concat(lists[:]...) {
		id := entry[identityField].(string)
		name := fmt.Sprintf("%s[%s=%v]", path, mergeKey, entry[mergeKey])
		// A repeated entry shadows the first, which kubectl too refuses to bring
		// about. One that is there already can be kept, edited or removed.
		if manifest[id].repeat && len(live) > 0 && base[id].entry == nil && live[id].entry == nil {
			return fmt.Errorf("%s: the manifest adds a second entry with this key", name)
		}
		if err := (versions{base[id].entry, manifest[id].entry, live[id].entry}).align(l, name); err != nil {
			return err
		}
	}
	return nil
}

func sharesKey(list []Object, mergeKey string) bool {
	keys := map[string]bool{}
	for _, entry := range list {
		keys[fmt.Sprint(entry[mergeKey])] = true
	}
	return len(keys) < len(list)
}

type identified struct {
	entry  Object
	repeat bool
}

// identify sets each entry's identity and indexes the list by it. The identity
// is the merge key; where keys are shared, also the second key; and for entries
// that are still alike, their position among those.
func identify(list []Object, mergeKey string, shared bool) map[string]identified {
	index := map[string]identified{}
	seen := map[string]int{}
	for _, entry := range list {
		key := fmt.Sprint(entry[mergeKey])
		if second := secondKeys[mergeKey]; shared {
			value, _ := entry[second.field].(string)
			key += "/" + cmp.Or(value, second.fallback)
		}
		seen[key]++
		id := fmt.Sprintf("%s#%d", key, seen[key])
		entry[identityField] = id
		index[id] = identified{entry: entry, repeat: seen[key] > 1}
	}
	return index
}

func removeIdentities(value any) {
	switch value := value.(type) {
	case Object:
		for _, field := range value {
			removeIdentities(field)
		}
	case []any:
		for _, item := range value {
			if entry, ok := item.(Object); ok {
				delete(entry, identityField)
			}
			removeIdentities(item)
		}
	}
}
