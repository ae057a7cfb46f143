package memory

import (
	"fmt"
	"os"
	"strings"
	"syscall"
)

// vmstat counts the kills of the whole machine, those for a cgroup's limit included. Only Linux has it.
var vmstat = "/proc/vmstat"

// Kills watches the out-of-memory killer.
type Kills struct{ before string }

// WatchKills is called before a process is started.
func WatchKills() Kills { return Kills{before: killCount()} }

// Explain returns an error if the out-of-memory killer has ended the process with a name. The kernel does not tell
// a parent so. It counts as such if the process got SIGKILL, and the killer has struck since WatchKills.
// A nil state stands for an exit whose status is not known.
func (k Kills) Explain(name string, state *os.ProcessState) error {
	if state != nil && !wasKilled(state) || killCount() == k.before {
		return nil
	}
	return fmt.Errorf("%s died of the out-of-memory killer: %s. Give the run more memory, or lower --parallel", name, Available())
}

func wasKilled(state *os.ProcessState) bool {
	status := state.Sys().(syscall.WaitStatus)
	// A shell that has started the program reports its signal in an exit status.
	return status.Signal() == syscall.SIGKILL || status.ExitStatus() == 128+int(syscall.SIGKILL)
}

func killCount() string {
	text, _ := os.ReadFile(vmstat) // Without the file, the count never changes.
	for line := range strings.Lines(string(text)) {
		if strings.HasPrefix(line, "oom_kill ") {
			return line
		}
	}
	return ""
}
