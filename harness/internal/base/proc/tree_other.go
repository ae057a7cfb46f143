//go:build !linux

package proc

import "os/exec"

// startSupervised has no way to adopt orphans here, so only the process group is ended.
func startSupervised(cmd *exec.Cmd) (child, error) { return startDirectly(cmd) }
