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
	for _, file := range outputs {
		if err := os.Remove(filepath.Join(dir, file.name)); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return nil
}

// Write tallies r and writes report.json, junit.xml, index.html, summary.md
// and badge.svg to dir, which it creates. Each file is whole or absent. If one
// cannot be written, its earlier version is removed, so that it cannot pass
// for this run's.
func Write(dir string, r *Report) error {
	r.Tally()
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return fmt.Errorf("writing the reports: %w", err)
	}
	var errs []error
	for _, file := range outputs {
		path := filepath.Join(dir, file.name)
		if err := replace(path, func(w io.Writer) error { return file.write(w, r) }); err != nil {
			_ = os.Remove(path)
			errs = append(errs, fmt.Errorf("writing %s: %w", path, err))
		}
	}
	return errors.Join(errs...)
}

// replace avoids os.CreateTemp, whose files ignore the umask and could not be
// read by the user who collects the reports.
func replace(path string, write func(io.Writer) error) error {
	temp := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+"."+rand.Text())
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
