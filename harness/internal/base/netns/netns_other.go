//go:build !linux

package netns

import (
	"fmt"
	"io"
	"os/exec"
	"runtime"
)

func wrap(*exec.Cmd, Config) (io.Closer, error) {
	return nil, fmt.Errorf("network namespaces need Linux, and this is %s", runtime.GOOS)
}

func contain(*exec.Cmd, Config, Container) (Contained, error) { return nil, canContain() }

func canContain() error {
	return fmt.Errorf("%s has no mount and network namespaces", runtime.GOOS)
}
