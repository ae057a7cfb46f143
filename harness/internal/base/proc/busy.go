package proc

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// maxProbes bounds the search among the descendants of a process that forks without end.
const maxProbes = 32

// Busy reports whether a thread of the process or of a descendant is running
// or waiting for a core. It is always false where there is no /proc.
func (p *Process) Busy() bool {
	pids := []string{strconv.Itoa(p.pid)}
	for i := 0; i < min(len(pids), maxProbes); i++ {
		tasks := filepath.Join("/proc", pids[i], "task")
		threads, _ := os.ReadDir(tasks) // What cannot be read has ended.
		for _, thread := range threads {
			stat, _ := os.ReadFile(filepath.Join(tasks, thread.Name(), "stat"))
			// The state follows the command's name, which may itself hold parentheses.
			if bytes.HasPrefix(stat[bytes.LastIndexByte(stat, ')')+1:], []byte(" R")) {
				return true
			}
			children, _ := os.ReadFile(filepath.Join(tasks, thread.Name(), "children"))
			pids = append(pids, strings.Fields(string(children))...)
		}
	}
	return false
}
