package checks

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/check/history"
)

// This file tells what the user has given from what the operator has composed. It cannot be blamed for passing on the former.

// textsOf has the values of an object outside its metadata and its status.
func textsOf(o *unstructured.Unstructured) sets.Set[string] {
	texts := sets.New[string]()
	for field, content := range o.Object {
		if !slices.Contains([]string{"apiVersion", "kind", "metadata", "status"}, field) {
			fieldpath.Leaves(content, nil, func(_ fieldpath.Path, value any) { texts.Insert(fmt.Sprint(value)) })
		}
	}
	return texts
}

// givenTexts has the values that the instance and its members have at the end of a history.
func givenTexts(h history.History) sets.Set[string] {
	texts := textsOf(h.Content(history.Instance))
	for _, member := range h.Members() {
		texts = texts.Union(textsOf(h.Content(member)))
	}
	return texts.Delete("")
}

// wasGiven reports whether the instance or a member has had a value at any time.
func wasGiven(h history.History, text string) bool {
	for n := len(h.Steps); n > h.Birth(); n-- {
		if givenTexts(h.First(n)).Has(text) {
			return true
		}
	}
	return false
}

// longestWord is the length above which a given text is taken for a document of the user's own.
const longestWord = 40

// hasGivenDocument reports whether a text has a long text of the user's in it.
func hasGivenDocument(text string, given sets.Set[string]) bool {
	return slices.ContainsFunc(given.UnsortedList(), func(one string) bool {
		one = strings.TrimSpace(one)
		return one == strings.TrimSpace(text) || len(one) > longestWord && strings.Contains(text, one)
	})
}
