package proc

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Locate returns the absolute path of a program that a user has named: a file or, for a bare name that is none, one on the PATH.
func Locate(program string) (string, error) {
	if _, err := os.Stat(program); err == nil && !strings.Contains(program, "/") {
		program = "./" + program
	}
	found, err := exec.LookPath(program)
	if err != nil {
		return "", err
	}
	return filepath.Abs(found)
}
