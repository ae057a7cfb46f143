//go:build long

package proof

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/reconform/reconform/reports"
)

var peakMemory = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// run is one run of reconform.
type run struct {
	reports.Report
	output string
	exit   int
	wall   time.Duration
	// peakMB is that of the harness's own process. It is zero where there is no /proc.
	peakMB float64
	// ownCPU is the processor time of that process, and allCPU includes that of the programs that it has started.
	ownCPU, allCPU time.Duration
}

func reconform(t testing.TB, args ...string) run {
	t.Helper()
	return measure(t, "run", args...)
}

// cpuOf reads a process's user and system time, which /proc gives in hundredths of a second.
func cpuOf(pid int) (used time.Duration) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if fields := bytes.Fields(stat); len(fields) > 14 {
		for _, field := range fields[13:15] {
			ticks, _ := strconv.Atoi(string(field))
			used += time.Duration(ticks) * 10 * time.Millisecond
		}
	}
	return used
}

func measure(t testing.TB, verb string, args ...string) run {
	t.Helper()
	bin, out := os.Getenv("RECONFORM_BIN"), t.TempDir()
	if bin == "" {
		t.Fatal("RECONFORM_BIN must name the built binary")
	}
	var output bytes.Buffer
	cmd := exec.CommandContext(t.Context(), bin, append([]string{verb, "--out", out}, args...)...)
	cmd.Stdout, cmd.Stderr = &output, &output
	started := time.Now()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	var r run
	// The resource usage that Wait returns would be the apiserver's, so the high-water mark is sampled.
	for sample := time.Tick(50 * time.Millisecond); r.wall == 0; {
		select {
		case <-ended:
			r.wall = time.Since(started)
		case <-sample:
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
			if m := peakMemory.FindSubmatch(status); m != nil {
				kB, _ := strconv.ParseFloat(string(m[1]), 64)
				r.peakMB, r.ownCPU = kB/1024, max(r.ownCPU, cpuOf(cmd.Process.Pid))
			}
		}
	}
	r.output, r.exit = output.String(), cmd.ProcessState.ExitCode()
	r.allCPU = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	text, err := os.ReadFile(filepath.Join(out, "report.json"))
	if err == nil {
		err = json.Unmarshal(text, &r.Report)
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, r.output)
	}
	return r
}

func (r run) mustPass(t testing.TB) run {
	t.Helper()
	if r.exit != 0 {
		t.Fatalf("exit status %d:\n%s", r.exit, r.output)
	}
	return r
}
