package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/reconform/reconform/reports"
)

const reportFile = "report.json"

// mergeShards joins the shards that args name, and writes the whole to out.
func mergeShards(args []string, out string) (*reports.Report, error) {
	var whole *reports.Report
	paths, refusal := findReports(args, out)
	if refusal == nil {
		whole, refusal = reports.Merge(paths...)
	}
	// After a refusal an earlier merge's reports must go, but a shard's may be the very one that is missing.
	if refusal != nil && isShard(filepath.Join(out, reportFile)) {
		return nil, refusal
	}
	// Only `reconform check` has both shards and cases.
	hasCases := refusal == nil && (whole.Coverage != nil || len(whole.Findings) > 0)
	claimOut := reports.Claim
	if hasCases {
		withProfile := whole.Coverage != nil && whole.Coverage.Statements != nil
		claimOut = func(dir string) (io.Closer, error) { return reports.ClaimWithCases(dir, withProfile) }
	}
	claim, err := claimOut(out)
	if err == nil {
		defer claim.Close()
	}
	if err := errors.Join(refusal, err); err != nil {
		return nil, err
	}
	if hasCases {
		if err := reports.GatherCases(out, whole, paths...); err != nil {
			return nil, err
		}
	}
	return whole, reports.Write(out, whole)
}

// findReports never returns the file that the merge is about to replace.
func findReports(args []string, out string) ([]string, error) {
	target, _ := os.Stat(filepath.Join(out, reportFile))
	var paths []string
	for _, arg := range args {
		candidates, err := reportsAt(arg)
		if err != nil {
			return nil, err
		}
		before := len(paths)
		for _, path := range candidates {
			info, err := os.Stat(path)
			switch {
			case err != nil:
				// Most entries of a directory are not shards. If one was, it is missed by its number.
			case !os.SameFile(info, target):
				paths = append(paths, path)
			case isShard(path):
				return nil, fmt.Errorf("--out %s holds a shard's report, which would be lost: choose another directory", out)
			}
		}
		if len(paths) == before {
			return nil, fmt.Errorf("%s holds no shard's %s", arg, reportFile)
		}
	}
	return paths, nil
}

// reportsAt lists the places where an argument may hold a report.
func reportsAt(arg string) ([]string, error) {
	if info, err := os.Stat(arg); err != nil || !info.IsDir() {
		return []string{arg}, err
	}
	entries, err := os.ReadDir(arg)
	paths := []string{filepath.Join(arg, reportFile)}
	for _, entry := range entries {
		paths = append(paths, filepath.Join(arg, entry.Name(), reportFile))
	}
	return paths, err
}

func isShard(path string) bool {
	r, err := reports.Read(path)
	return err == nil && r.Shard != nil
}
