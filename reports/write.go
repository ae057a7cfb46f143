package reports

import (
	"bufio"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

var outputs = []struct {
	name  string
	write func(io.Writer, *Report) error
}{
	{"report.json", writeJSON},
	{"junit.xml", writeJUnit},
	{"index.html", writeHTML},
	{"summary.md", writeMarkdown},
	{"badge.svg", writeBadge},
}

// Remove removes from dir the files that Write writes. A run does so before it
// starts: if it is killed, an earlier run's reports must not pass for its own.
func Remove(dir string) error {
	var errs []error
	for _, file := range outputs {
		if err := os.Remove(filepath.Join(dir, file.name)); !errors.Is(err, os.ErrNotExist) {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// Write tallies r and writes report.json, junit.xml, index.html, summary.md
// and badge.svg to dir, which it creates. Each file is whole or absent.
//
// If one cannot be written, as on a full disk, the run ends in an error. Write
// then marks r as incomplete and writes what it can of that instead, so that no
// file claims another verdict, whether of this run or an earlier one.
func Write(dir string, r *Report) error {
	r.Tally()
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return fmt.Errorf("writing the reports: %w", err)
	}
	for _, file := range outputs {
		path := filepath.Join(dir, file.name)
		if err := replace(path, func(w io.Writer) error { return file.write(w, r) }); err != nil {
			err = fmt.Errorf("writing %s: %w", path, err)
			r.Incomplete = strings.TrimPrefix(r.Incomplete+"; "+err.Error(), "; ")
			r.Tally()
			writeWhatFits(dir, r)
			return err
		}
	}
	return nil
}

// writeWhatFits ignores its errors, since the first one has been reported.
func writeWhatFits(dir string, r *Report) {
	_ = Remove(dir)
	for _, file := range outputs {
		_ = replace(filepath.Join(dir, file.name), func(w io.Writer) error { return file.write(w, r) })
	}
}

// tempName is a hidden name beside path.
func tempName(path string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+"."+rand.Text())
}

// replace avoids os.CreateTemp, whose files ignore the umask and could not be
// read by the user who collects the reports.
func replace(path string, write func(io.Writer) error) error {
	temp := tempName(path)
	f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(temp)
	w := bufio.NewWriter(f)
	if err := errors.Join(write(w), w.Flush(), f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(temp, path)
}

func writeJSON(w io.Writer, r *Report) error {
	enc := json.NewEncoder(w)
	enc.SetIndent("", "  ")
	return enc.Encode(r)
}
