package project

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/yamlfile"
	"github.com/reconform/reconform/reports"
)

const knownFindingsKey = "knownFindings"

// Accept adds entries to the knownFindings of a subject file, which it creates if need be, and returns those that were not there yet.
// It only inserts text, so comments and layout stay as they are.
func Accept(path string, entries []KnownFinding) (added []KnownFinding, _ error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		text = []byte("apiVersion: " + reports.APIVersion + "\n")
	} else if err != nil {
		return nil, err
	}
	var before, after File
	source, err := yamlfile.Parse(text, path, &before)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if !slices.ContainsFunc(slices.Concat(before.KnownFindings, added), func(k KnownFinding) bool { return k.ID == entry.ID }) {
			added = append(added, entry)
		}
	}
	if added == nil {
		return nil, nil
	}
	text, err = yamlfile.Append(source, knownFindingsKey, added)
	if err == nil {
		_, err = yamlfile.Parse(text, path, &after)
	}
	before.KnownFindings = append(before.KnownFindings, added...)
	for _, f := range []File{before, after} {
		slices.SortStableFunc(f.KnownFindings, func(a, b KnownFinding) int { return strings.Compare(a.ID, b.ID) })
	}
	if err != nil || !reflect.DeepEqual(before, after) {
		return nil, source.Errorf(knownFindingsKey, "it is written in a way that cannot be added to, such as with an alias; edit it by hand")
	}
	return added, replaceFile(path, text)
}

// replaceFile leaves the old content or the new, whatever goes wrong.
func replaceFile(path string, text []byte) error {
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode()
	}
	temp := path + "." + rand.Text()
	defer os.Remove(temp)
	if err := os.WriteFile(temp, text, mode); err != nil {
		return err
	}
	return os.Rename(temp, path)
}
