package snapshot

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// flattener turns an object into Fields.
type flattener struct {
	*State
	generation int64
	// secret keeps the values out of a report.
	secret bool
	into   Fields
}

func (f flattener) add(key Key, content map[string]any) {
	if f.Items[key] == nil {
		f.Items[key] = Fields{}
	}
	f.into = f.Items[key]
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
		for i, label := range itemLabels(at, v) {
			f.walk(at+"["+f.maskName(label)+"]", v[i])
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

// itemLabels tells a list's items apart: conditions by type and ports by name, as their order means nothing, and all others by index.
func itemLabels(at string, list []any) []string {
	field := map[string]string{"conditions": "type", "ports": "name"}[at[strings.LastIndexByte(at, '.')+1:]]
	labels := make([]string, len(list))
	for i, item := range list {
		labels[i] = strconv.Itoa(i)
		if fields, ok := item.(map[string]any); ok && field != "" && fields[field] != nil {
			labels[i] = fmt.Sprint(fields[field])
		}
	}
	return labels
}
