package snapshot

import (
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
)

// Setting cuts a path down to the field that an operator's code would set as a whole, such as a container's resources.
func Setting(path fieldpath.Path) string {
	keys, keep := path.Keys(), 2
	if i := slices.Index(keys, "template"); i >= 0 {
		keep = i + 3
	}
	if i := slices.IndexFunc(keys, func(key string) bool { return key == "containers" || key == "initContainers" }); i >= 0 {
		keep = i + 2
	}
	if path.Under("data", "binaryData", "stringData") {
		keep = 1
	}
	return strings.Join(keys[:min(len(keys), keep)], ".")
}
