package reports

import (
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"

	"github.com/reconform/reconform/internal/owned"
)

// Claim takes dir for one run's reports, until the result is closed or the process ends. It creates dir, and removes
// an earlier run's reports. A run claims its directory before anything else can fail, so that those never pass for its own.
//
// It refuses a directory that another run has claimed, that cannot be written, or in which a report would replace a file
// that reconform did not write or that was edited since.
func Claim(dir string) (io.Closer, error) {
	return claim(dir, func(f *owned.Folder) owned.InTheWay { return reportsInTheWay(f, false) })
}

// ClaimWithCases is Claim for a run that also writes cases, and perhaps a profile. It leaves the earlier cases to RemoveCases.
func ClaimWithCases(dir string, withProfile bool) (io.Closer, error) {
	return claim(dir, func(f *owned.Folder) owned.InTheWay {
		return append(reportsInTheWay(f, withProfile), casesInTheWay(f)...)
	})
}

func claim(dir string, inTheWay func(*owned.Folder) owned.InTheWay) (io.Closer, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fmt.Errorf("--out cannot be written: %w", err)
	}
	// The lock is on the directory itself, so it leaves no file behind and ends with the process.
	lock, err := os.Open(dir)
	if err != nil {
		return nil, fmt.Errorf("--out cannot be written: %w", err)
	}
	// Any other error is from a file system without locks, on which a run may go ahead.
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		lock.Close()
		return nil, fmt.Errorf("--out %s is in use by another run of reconform: wait for it, or choose another directory", dir)
	}
	if err := clearReports(dir, inTheWay); err != nil {
		lock.Close()
		return nil, err
	}
	return lock, nil
}

func clearReports(dir string, inTheWay func(*owned.Folder) owned.InTheWay) error {
	folder, err := openFolder(dir)
	if err != nil {
		return fmt.Errorf("--out cannot be written: %w", err)
	}
	if paths := inTheWay(folder); len(paths) > 0 {
		refusal := fmt.Errorf("%w\nMove or remove what is named, or choose another --out", paths)
		// A refusal touches nothing, except reports that would make it look like a pass.
		if earlier, err := Read(folder.Path(jsonName)); err == nil && earlier.ExitCode() != 0 {
			return refusal
		}
		return errors.Join(refusal, folder.Remove(reportNames()...))
	}
	if err := errors.Join(folder.Prepare(), folder.Remove(reportNames()...)); err != nil {
		return fmt.Errorf("--out cannot be written: %w", err)
	}
	return nil
}

// reportsInTheWay leaves out the profile unless one is to be written, as `go test` is often told to write one of that name.
func reportsInTheWay(f *owned.Folder, withProfile bool) (paths owned.InTheWay) {
	for _, name := range reportNames() {
		if f.Exists(name) && !f.Owns(name) && (withProfile || name != ProfileName) {
			paths = append(paths, f.Path(name))
		}
	}
	return paths
}
