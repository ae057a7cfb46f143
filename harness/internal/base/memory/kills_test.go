package memory

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
)

func TestOnlyAKillWhileTheKillerStruckIsBlamedOnMemory(t *testing.T) {
	for _, c := range []struct {
		name, script string
		strikes      int
		blamed       bool
	}{
		{"killed", "kill -KILL $$", 1, true},
		{"killed under a shell", "exit 137", 1, true},
		{"status not known", "", 1, true},
		{"killed by someone else", "kill -KILL $$", 0, false},
		{"status not known, and no strike", "", 0, false},
		{"panicked while another was killed", "exit 2", 1, false},
		{"terminated while another was killed", "kill -TERM $$", 1, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			g := NewWithT(t)
			defer func(path string) { vmstat = path }(vmstat)
			vmstat = filepath.Join(t.TempDir(), "vmstat")
			count := func(faults, kills int) {
				g.Expect(os.WriteFile(vmstat, fmt.Appendf(nil, "pgfault %d\noom_kill %d\n", faults, kills), 0o600)).To(Succeed())
			}
			count(100, 3)
			kills := WatchKills()
			cmd := exec.Command("/bin/sh", "-c", c.script)
			if c.script != "" {
				g.Expect(cmd.Run()).NotTo(Succeed())
			}
			count(200, 3+c.strikes)

			err := kills.Explain("etcd", cmd.ProcessState)
			if c.blamed {
				g.Expect(err).To(MatchError(HavePrefix("etcd died of the out-of-memory killer: " + Available().String())))
			} else {
				g.Expect(err).NotTo(HaveOccurred())
			}
		})
	}
}
