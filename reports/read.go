package reports

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxReportBytes = 256 << 20

// Read reads a report.json, and derives its counts and verdicts afresh. Fields
// that a later version has added are ignored.
func Read(path string) (*Report, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > maxReportBytes {
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB", path, maxReportBytes>>20)
	}
	data, err := io.ReadAll(transform.NewReader(io.LimitReader(f, maxReportBytes), unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	}
	var r Report
	if err := json.Unmarshal(data, &r); err != nil {
		return nil, fmt.Errorf("%s:%d: not a reconform report: %w", path, lineOf(data, err), err)
	}
	if err := r.check(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	r.Tally()
	return &r, nil
}

func lineOf(data []byte, err error) int {
	var offset int64
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset
	} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset = mismatch.Offset
	}
	return 1 + bytes.Count(data[:offset], []byte("\n"))
}

func (r *Report) check() error {
	if r.APIVersion != APIVersion {
		return fmt.Errorf("not a report that this reconform reads: apiVersion is %q, not %q", r.APIVersion, APIVersion)
	}
	if r.Scenarios == nil {
		return errors.New("the list of scenarios is missing")
	}
	if s := r.Shard; s != nil && (s.Index < 0 || s.Index >= s.Count) {
		return fmt.Errorf("there is no shard %d/%d: shards count from 0", s.Index, s.Count)
	}
	for i, s := range r.Scenarios {
		switch {
		case s.Name == "":
			return fmt.Errorf("scenarios[%d] has no name", i)
		case !slices.Contains(worstFirst, s.Result):
			return fmt.Errorf("scenario %q has the result %q, which is not one of %v", s.Name, s.Result, worstFirst)
		case s.Level != "" && s.Level != Core && s.Level != Extended:
			return fmt.Errorf("scenario %q has the level %q, not %s or %s", s.Name, s.Level, Core, Extended)
		}
	}
	for i, f := range r.Findings {
		switch {
		case f.ID == "":
			return fmt.Errorf("findings[%d] has no id", i)
		case !slices.Contains(findingLevels, f.Level):
			return fmt.Errorf("finding %q has the level %q, which is not one of %v", f.ID, f.Level, findingLevels)
		}
	}
	return nil
}
