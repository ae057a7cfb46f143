package netns

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// reach dials each address, prints the errors, and stays until its input ends.
func reach(addresses []string) {
	for _, address := range addresses {
		_, err := net.Dial("tcp", address)
		fmt.Println(err)
	}
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func TestReachesAreReportedAndStillFail(t *testing.T) {
	if err := CanContain(); err != nil {
		t.Skip(err)
	}
	// Each attempt that is no reach comes before one of the same sort that is, so it would have been reported by the end.
	attempts := []struct{ address, failure, target string }{
		{"127.0.0.1:9", "connection refused", ""},
		{"0.0.0.0:9", "connection refused", ""},
		{"localhost:9", "connection refused", ""},
		{"pod:9", "connection refused", ""},
		{"198.18.0.4:6379", "network is unreachable", "the address 198.18.0.4:6379"},
		{"[2001:db8::1]:443", "dial tcp", "the address [2001:db8::1]:443"},
		{"kubernetes.default.svc.cluster.invalid:443", "connection refused", ""},
		{"Demo.shop.invalid:80", "connection refused", "the host demo.shop.invalid"},
	}
	cmd := &exec.Cmd{Path: "/program", Args: []string{"program"}, Env: []string{roleVariable + "=reach"}}
	awaited := map[string]bool{}
	for _, a := range attempts {
		cmd.Args = append(cmd.Args, a.address)
		if a.target != "" {
			awaited[a.target] = true
		}
	}
	var out strings.Builder
	cmd.Stdout, cmd.Stderr = &out, os.Stderr
	input, targets := must(cmd.StdinPipe()), make(chan string, 100)
	contained := must(Contain(cmd, Config{Dir: t.TempDir()}, Container{
		Hostname: "pod", Files: Files{Mounts: []Mount{{Source: must(os.Executable()), Target: cmd.Path}}},
		Reached: func(target string) { targets <- target },
	}))
	defer contained.Close()
	defer input.Close()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for seen := map[string]bool{}; len(seen) < len(awaited); {
		select {
		case target := <-targets:
			if !awaited[target] {
				t.Fatalf("%q is no reach", target)
			}
			seen[target] = true
		case <-time.After(time.Minute):
			t.Fatalf("got %v, want %v", seen, awaited)
		}
	}
	input.Close()
	if err := cmd.Wait(); err != nil {
		t.Fatal(err)
	}
	for i, failure := range strings.SplitN(out.String(), "\n", len(attempts)) {
		if !strings.Contains(failure, attempts[i].failure) {
			t.Errorf("%s: got %q, want %q", attempts[i].address, failure, attempts[i].failure)
		}
	}
}

func TestNamesOfTheContainerAndTheApiserverAreNotElsewhere(t *testing.T) {
	for name, want := range map[string]bool{
		"pod": false, "localhost": false, "4.0.18.198.in-addr.arpa": false, "kubernetes": false, "kubernetes.default.svc": false,
		"pod.shop.svc": true, "kubernetes.example": true, "kubernetes-dashboard.default.svc": true,
	} {
		if got := isElsewhere(name, "pod"); got != want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
