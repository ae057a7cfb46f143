package suite

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/reconform/reconform/internal/owned"
)

// A reportFormat is one in which kuttl's report is written. The file lies among the user's own, where a list of reconform's
// files would be litter. So its second line is a seal with the digest of the rest, which shows that nobody has edited it.
type reportFormat struct {
	extension string
	seal      string
	marshal   func(v any, prefix, indent string) ([]byte, error)
	unmarshal func([]byte, any) error
}

var (
	xmlReport  = reportFormat{"xml", "  <!-- reconform %s -->\n", xml.MarshalIndent, xml.Unmarshal}
	jsonReport = reportFormat{"json", "  \"reconform\": \"%s\",\n", json.MarshalIndent, json.Unmarshal}
)

func (c *Config) reportFormats() []reportFormat {
	switch {
	case c.ReportFormat == "xml" && c.alsoJSON:
		return []reportFormat{xmlReport, jsonReport}
	case c.ReportFormat == "xml":
		return []reportFormat{xmlReport}
	case c.ReportFormat == "json":
		return []reportFormat{jsonReport}
	}
	return nil
}

func (c *Config) reportPath(f reportFormat) string {
	return filepath.Join(c.ArtifactsDir, c.ReportName+"."+f.extension)
}

// RemoveKuttlReport removes an earlier run's report, which must not pass for this one's. Any other file in its place is an error.
func (c *Config) RemoveKuttlReport() error {
	var errs []error
	for _, format := range c.reportFormats() {
		path := c.reportPath(format)
		info, err := os.Lstat(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		if info.Mode().IsRegular() && format.isOwn(path) {
			errs = append(errs, os.Remove(path))
		} else {
			errs = append(errs, fmt.Errorf("%w\nMove or remove it, or choose another --report-name", owned.InTheWay{path}))
		}
	}
	return errors.Join(errs...)
}

func (f reportFormat) isOwn(path string) bool {
	text, err := os.ReadFile(path)
	if err != nil {
		return false
	}
	if lines := bytes.SplitAfterN(text, []byte("\n"), 3); len(lines) == 3 && bytes.Equal(text, f.sealed(slices.Concat(lines[0], lines[2]))) {
		return true
	}
	// Earlier releases wrote no seal. Theirs is a file that comes out the same when it is read and written again.
	var report kuttlReport
	if f.unmarshal(text, &report) != nil {
		return false
	}
	again, err := f.encode(report)
	return err == nil && bytes.Equal(again, text)
}

func (f reportFormat) encode(report kuttlReport) ([]byte, error) {
	text, err := f.marshal(report, "", "  ")
	return append(text, '\n'), err
}

func (f reportFormat) sealed(text []byte) []byte {
	second := bytes.IndexByte(text, '\n') + 1
	return slices.Concat(text[:second], fmt.Appendf(nil, f.seal, owned.Digest(text)), text[second:])
}

func (c *Config) writeReport(report kuttlReport) error {
	// The suite's own commands may have put a file there meanwhile.
	if err := c.RemoveKuttlReport(); err != nil {
		return err
	}
	for _, format := range c.reportFormats() {
		text, err := format.encode(report)
		if err != nil {
			return err
		}
		if err := os.MkdirAll(cmp.Or(c.ArtifactsDir, "."), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(c.reportPath(format), format.sealed(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}
