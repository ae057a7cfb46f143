package fieldpath

// A Labeller names the items of the list at a path. If it returns nil, they are named by their indexes.
type Labeller func(at Path, items []any) []string

// Leaves calls visit for each string, number and boolean in a value that was decoded from JSON. label may be nil.
func Leaves(value any, label Labeller, visit func(Path, any)) {
	walk("", value, label, visit)
}

func walk(at Path, value any, label Labeller, visit func(Path, any)) {
	switch v := value.(type) {
	case nil:
	case map[string]any:
		for key, inner := range v {
			walk(at.Key(key), inner, label, visit)
		}
	case []any:
		var labels []string
		if label != nil {
			labels = label(at, v)
		}
		for i, item := range v {
			if labels == nil {
				walk(at.Index(i), item, label, visit)
			} else {
				walk(at.Item(labels[i]), item, label, visit)
			}
		}
	default:
		visit(at, v)
	}
}

// Objects calls visit for each object in a value that was decoded from JSON, the outer ones first.
func Objects(value any, visit func(map[string]any)) {
	switch v := value.(type) {
	case map[string]any:
		visit(v)
		for _, inner := range v {
			Objects(inner, visit)
		}
	case []any:
		for _, item := range v {
			Objects(item, visit)
		}
	}
}
