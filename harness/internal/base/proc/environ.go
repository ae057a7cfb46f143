package proc

import (
	"os/exec"
	"slices"
	"strings"
)

// Environ is the environment that cmd would inherit, without the in-cluster variables. Where
// the harness itself runs in a Pod, as CI often does, they would lead a child to the real cluster.
func Environ(cmd *exec.Cmd) []string {
	return slices.DeleteFunc(cmd.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "KUBERNETES_SERVICE_") })
}
