//go:build !linux

package netns

import (
	"fmt"
	"io"
	"os/exec"
	"runtime"

	"github.com/reconform/reconform/harness/internal/base/proc"
)

func wrap(*exec.Cmd, Config) (io.Closer, error) {
	return nil, fmt.Errorf("network namespaces need Linux, and this is %s", runtime.GOOS)
}

func contain(*exec.Cmd, Config, Container) (Contained, error) { return nil, canContain() }

func startPod(*proc.Workspace, string, Config) (Pod, error) { return nil, canContain() }

func canContain() error {
	return fmt.Errorf("%s has no mount and network namespaces", runtime.GOOS)
}
