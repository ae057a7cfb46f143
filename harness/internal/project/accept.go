package project

import (
	"crypto/rand"
	"errors"
	"fmt"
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
	text, err := os.ReadFile(path)
	// A link that leads nowhere is no missing file.
	if _, linkErr := os.Lstat(path); errors.Is(linkErr, fs.ErrNotExist) {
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
		return nil, source.Errorf(knownFindingsKey, "it is written in a way that cannot be added to, as with an alias; edit it by hand")
	}
	if err := replaceFile(path, text); err != nil {
		return nil, fmt.Errorf("writing %s: %w", path, err)
	}
	return added, nil
}

// replaceFile leaves the old content or the new, whatever goes wrong. It follows a link, and keeps the file's mode.
func replaceFile(path string, text []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	temp, err := os.OpenFile(path+"."+rand.Text(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return errors.Unwrap(err) // The temporary name would only confuse.
	}
	defer os.Remove(temp.Name())
	if info, statErr := os.Stat(path); statErr == nil {
		err = temp.Chmod(info.Mode())
	}
	_, writeErr := temp.Write(text)
	if err := errors.Join(err, writeErr, temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}
