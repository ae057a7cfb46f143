package reports

import (
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"
)

// Claim takes dir for one run's reports, until the result is closed or the
// process ends. It creates dir, refuses one that another run has claimed or that
// cannot be written, and removes an earlier run's reports. A run claims its
// directory before anything else can fail, so that those never pass for its own.
func Claim(dir string) (io.Closer, error) {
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
	if err := errors.Join(Remove(dir), probe(dir)); err != nil {
		lock.Close()
		return nil, fmt.Errorf("--out cannot be written: %w", err)
	}
	return lock, nil
}

// probe finds out now what would otherwise show only after the run.
func probe(dir string) error {
	path, err := os.MkdirTemp(dir, ".probe")
	if err != nil {
		return err
	}
	return os.Remove(path)
}
