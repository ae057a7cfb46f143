package explain

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
)

type difference struct {
	path      fieldpath.Path
	want, got any
	missing   bool
	// remark follows the actual value.
	remark string
}

// compare applies kuttl's rule: got may have further keys, but lists match item by item and types exactly.
func compare(path fieldpath.Path, want, got any) []difference {
	whole := difference{path: path, want: want, got: got}
	if reflect.TypeOf(want) != reflect.TypeOf(got) {
		return []difference{whole}
	}
	var all []difference
	switch want := want.(type) {
	case map[string]any:
		got := got.(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(want)) {
			if value, ok := got[key]; ok {
				all = append(all, compare(path.Key(key), want[key], value)...)
			} else {
				all = append(all, difference{path: path.Key(key), want: want[key], missing: true})
			}
		}
	case []any:
		got := got.([]any)
		if len(want) != len(got) {
			all = append(all, whole)
		}
		for i := range min(len(want), len(got)) {
			differences := compare(path.Index(i), want[i], got[i])
			if len(differences) > 0 {
				matches := func(item any) bool { return len(compare("", want[i], item)) == 0 }
				if j := slices.IndexFunc(got, matches); j >= 0 {
					differences[0].remark = fmt.Sprintf("; %s would match, but order counts", path.Index(j))
				}
			}
			all = append(all, differences...)
		}
	default:
		if want != got {
			all = append(all, whole)
		}
	}
	return all
}

// distance counts the expected values that are not met. One that is missing counts for more than one that differs,
// and text that begins alike for less.
func distance(differences []difference) float64 {
	var sum float64
	for _, d := range differences {
		want, isText := d.want.(string)
		got, _ := d.got.(string)
		switch {
		case d.missing:
			sum += 1.1 * float64(leaves(d.want))
		case isText:
			same := 0
			for same < min(len(want), len(got)) && want[same] == got[same] {
				same++
			}
			sum += 1 - float64(same)/float64(2*len(want)+1)
		default:
			sum++
		}
	}
	return sum
}

func leaves(v any) int {
	n := 0
	switch v := v.(type) {
	case map[string]any:
		for _, item := range v {
			n += leaves(item)
		}
	case []any:
		for _, item := range v {
			n += leaves(item)
		}
	}
	return max(n, 1)
}

const hidden = "(hidden)"

func (d difference) describe(secret bool) (expected, actual string) {
	want, got := d.want, d.got
	// Of two long texts, show the part where they differ.
	if a, ok := want.(string); ok {
		if b, ok := got.(string); ok && (isLong(a) || isLong(b)) {
			want, got = fromDifference(a, b)
		}
	}
	expected, actual = show(want), show(got)
	if secret {
		expected, actual = hidden, "another value"
	}
	wantList, wantsList := d.want.([]any)
	gotList, gotsList := d.got.([]any)
	switch {
	case d.missing:
		actual = "no such field"
	case wantsList && gotsList:
		expected, actual = items(len(wantList)), items(len(gotList))+": "+actual
	case reflect.TypeOf(d.want) != reflect.TypeOf(d.got):
		expected, actual = typeName(d.want)+expected, typeName(d.got)+actual
	}
	return expected, actual + d.remark
}

func fromDifference(a, b string) (string, string) {
	x, y := []rune(a), []rune(b)
	same := 0
	for same < min(len(x), len(y)) && x[same] == y[same] {
		same++
	}
	const context = 40
	if same <= context {
		return a, b
	}
	return "..." + string(x[same-context:]), "..." + string(y[same-context:])
}

func items(n int) string {
	if n == 1 {
		return "1 item"
	}
	return fmt.Sprintf("%d items", n)
}

func typeName(v any) string {
	switch v.(type) {
	case string:
		return "the string "
	case int64:
		return "the integer "
	case float64:
		return "the decimal "
	case bool:
		return "the boolean "
	}
	return ""
}

const maxShown = 300

// show writes a value as JSON on one line, cut short if it is long.
func show(v any) string {
	if isLong(v) {
		return fmt.Sprintf("%.*s...", maxShown, encode(v, ""))
	}
	return encode(v, "")
}

func isLong(v any) bool { return utf8.RuneCountInString(encode(v, "")) > maxShown }

// showInFull leaves a text as it is, so that its lines can be read and copied.
func showInFull(v any) string {
	if text, ok := v.(string); ok {
		return text
	}
	return encode(v, "  ")
}

func encode(v any, indent string) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(v); err != nil {
		return fmt.Sprint(v)
	}
	return strings.TrimSpace(b.String())
}
