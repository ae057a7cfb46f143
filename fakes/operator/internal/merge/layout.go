package merge

import (
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/util/strategicpatch"
)

// layout tells a strategic merge how to treat each field, from the tags of a Go
// type. It differs from apimachinery's own in two ways. A field that the type
// lacks is no error: its maps are merged and its lists replaced. And keyed lists
// are merged by identityField, which align fills in.
type layout struct {
	// goType is nil below a field that is not known.
	goType reflect.Type
}

func (l layout) Name() string { return "object" }

func (l layout) LookupPatchMetadataForStruct(key string) (strategicpatch.LookupPatchMeta, strategicpatch.PatchMeta, error) {
	field, meta := l.field(key)
	return field, meta, nil
}

func (l layout) LookupPatchMetadataForSlice(key string) (strategicpatch.LookupPatchMeta, strategicpatch.PatchMeta, error) {
	field, meta := l.field(key)
	if meta.GetPatchMergeKey() != "" {
		meta.SetPatchMergeKey(identityField)
	}
	return field.element(), meta, nil
}

func (l layout) field(key string) (layout, strategicpatch.PatchMeta) {
	if l.goType != nil {
		field, meta, err := strategicpatch.PatchMetaFromStruct{T: l.goType}.LookupPatchMetadataForStruct(key)
		if typed, ok := field.(strategicpatch.PatchMetaFromStruct); err == nil && ok {
			return layout{typed.T}, meta
		}
	}
	return layout{}, strategicpatch.PatchMeta{}
}

func (l layout) element() layout {
	if !l.is(reflect.Slice) {
		return layout{}
	}
	return layout{l.goType.Elem()}
}

func (l layout) is(kind reflect.Kind) bool { return l.goType != nil && l.goType.Kind() == kind }

func isMergedList(meta strategicpatch.PatchMeta) bool {
	return slices.Contains(meta.GetPatchStrategies(), "merge")
}
