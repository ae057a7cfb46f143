package contrast

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
)

// valuesOf regroups a snapshot's fields so that no item is known by its index, as one new item would then change all that follow.
func valuesOf(fields snapshot.Fields) map[fieldpath.Path]value {
	values := map[fieldpath.Path]value{}
	lists := map[fieldpath.Path]map[int]snapshot.Fields{}
	for path, texts := range fields {
		list, index, rest, isItem := cutAtIndex(path)
		if !isItem {
			text, endsInNewline := strings.CutSuffix(strings.Join(slices.Compact(slices.Clone(texts)), ", "), "\n")
			lines := strings.Split(text, "\n")
			values[path] = value{lines: lines, isList: len(lines) > 1, endsInNewline: endsInNewline}
			continue
		}
		if lists[list] == nil {
			lists[list] = map[int]snapshot.Fields{}
		}
		if lists[list][index] == nil {
			lists[list][index] = snapshot.Fields{}
		}
		lists[list][index][rest] = texts
	}
	for list, byIndex := range lists {
		var items []snapshot.Fields
		for _, index := range slices.Sorted(maps.Keys(byIndex)) {
			items = append(items, byIndex[index])
		}
		addList(values, list, items)
	}
	return values
}

// cutAtIndex splits a path at its first item that is named by a number.
func cutAtIndex(path fieldpath.Path) (list fieldpath.Path, index int, rest fieldpath.Path, found bool) {
	segments := path.Segments()
	for i, s := range segments {
		if index, err := strconv.Atoi(s.Name); s.IsItem && err == nil {
			return fieldpath.Join(segments[:i]...), index, fieldpath.Join(segments[i+1:]...), true
		}
	}
	return "", 0, "", false
}

// addList takes items apart if their names tell them apart. Otherwise each becomes a line, or several if it is a text such as a script.
func addList(values map[fieldpath.Path]value, list fieldpath.Path, items []snapshot.Fields) {
	var names, lines []string
	for _, item := range items {
		for _, key := range []fieldpath.Path{"name", "metadata.name"} {
			if len(item[key]) == 1 && !slices.Contains(names, item[key][0]) {
				names = append(names, item[key][0])
				break
			}
		}
	}
	for i, item := range items {
		if len(names) < len(items) {
			lines = append(lines, strings.Split(lineOf(item), "\n")...)
			continue
		}
		for path, inner := range valuesOf(item) {
			values[fieldpath.Join(append(list.Item(names[i]).Segments(), path.Segments()...)...)] = inner
		}
	}
	if lines != nil {
		values[list] = value{lines: lines, isList: true}
	}
}

// lineOf reads as "{resources: [pods], verbs: [get, list]}". It is the plain value for an item that is one.
func lineOf(item snapshot.Fields) string {
	if plain := item[""]; plain != nil {
		return strings.Join(plain, ", ")
	}
	var parts []string
	values := valuesOf(item)
	for _, path := range slices.Sorted(maps.Keys(values)) {
		text := strings.Join(values[path].lines, ", ")
		if values[path].isList {
			text = "[" + text + "]"
		}
		parts = append(parts, path.String()+": "+text)
	}
	return "{" + strings.Join(parts, ", ") + "}"
}
