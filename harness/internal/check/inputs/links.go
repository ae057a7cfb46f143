package inputs

import (
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
)

// A Link is a field that, by its name, names or selects objects of the project's other kinds.
type Link struct {
	Path fieldpath.Path
	// Word is the part of its name that tells the kind, in lower case.
	Word       string
	IsSelector bool
}

// maxLinkDepth keeps out the references within a list of plugins or rules, which one input seldom needs.
const maxLinkDepth = 3

// shortestKindWord keeps a field such as "db" from matching every kind that ends so.
const shortestKindWord = 4

// Links lists the fields that may be links. Those that name one of Kubernetes' own kinds are none.
func (k *Kind) Links() (links []Link) {
	for _, f := range k.fields {
		name := f.path.Last()
		if name == "name" {
			name = parent(f.path).Last()
		}
		isSelector := has(f.schema, "matchLabels")
		word := strings.ReplaceAll(strings.ToLower(name), "cfg", "config")
		for _, suffix := range []string{"selector", "name", "reference", "refs", "ref"} {
			word = strings.TrimSuffix(word, suffix)
		}
		isPlain := f.schema.Type == "string" && len(f.schema.Enum) == 0
		if (isSelector || isPlain) && depth(f.path) <= maxLinkDepth && len(word) >= shortestKindWord && referent(word, words[0]) == nil {
			// A bare word further down is mostly a setting that happens to be called like a kind.
			if word != strings.ToLower(name) || depth(f.path) == 1 || depth(f.path) == 2 && f.path.Last() == "name" {
				links = append(links, Link{Path: f.path, Word: word, IsSelector: isSelector})
			}
		}
	}
	return links
}

// MayMean reports whether the link's word fits a kind, as "cluster" and "sourceRedisCluster" both fit RedisCluster.
func (l Link) MayMean(kind string) bool {
	kind = strings.ToLower(kind)
	return strings.HasSuffix(kind, l.Word) || len(kind) >= shortestKindWord && strings.HasSuffix(l.Word, kind)
}

// With returns an object in which a field has a value. Any item on the path stands for the first.
func (k *Kind) With(object Content, path fieldpath.Path, value any) Content {
	segments := path.Segments()
	for i := range segments {
		if segments[i].IsItem {
			segments[i] = anItem
		}
	}
	return k.set(object, fieldpath.Join(segments...), value)
}

// Borrowing fills in the plain fields at the top of an object's spec that it lacks, and that a sample of another kind has.
func (k *Kind) Borrowing(object Content, lenders ...Content) Content {
	for _, f := range k.fields {
		i := slices.IndexFunc(lenders, func(lender Content) bool { return get(lender, f.path) != nil })
		if i < 0 || depth(f.path) != 1 || f.schema.Type != "string" || get(object, f.path) != nil {
			continue
		}
		if value := get(lenders[i], f.path); typeOf(value) == "string" && allows(f.schema, value) {
			object = k.set(object, f.path, value)
		}
	}
	return object
}
