package netns

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

const roleVariable = "NETNS_TEST_ROLE"

// TestMain lets the test binary stand in for the command in the namespace.
func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "serve":
		listener, err := net.Listen("tcp", os.Args[1])
		if err != nil {
			panic(err)
		}
		fmt.Println("ready")
		shout(listener)
	case "reach":
		reach(os.Args[1:])
	case "ask":
		answer, err := ask(os.Args[1], "hello")
		fmt.Printf("%q, refused: %t", answer, errors.Is(err, syscall.ECONNREFUSED))
	default:
		os.Exit(m.Run())
	}
}

// shout answers only once the question has ended, which needs a half-close.
func shout(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		question, _ := io.ReadAll(conn)
		_, _ = io.WriteString(conn, strings.ToUpper(string(question)))
		conn.Close()
	}
}

func ask(address, question string) (string, error) {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return "", err
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	_, _ = io.WriteString(conn, question)
	_ = conn.(*net.TCPConn).CloseWrite()
	answer, err := io.ReadAll(conn)
	return string(answer), err
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func listen(t *testing.T) (net.Listener, int) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { listener.Close() })
	return listener, listener.Addr().(*net.TCPAddr).Port
}

func freePort(t *testing.T) int {
	listener, port := listen(t)
	listener.Close()
	return port
}

func role(name string, port int) *exec.Cmd {
	cmd := exec.Command(must(os.Executable()), loopback(port).address)
	cmd.Env = append(os.Environ(), roleVariable+"="+name)
	return cmd
}

// wrapped uses a directory whose path no socket address could hold.
func wrapped(t *testing.T, cmd *exec.Cmd, c Config) io.Closer {
	t.Helper()
	if _, err := isolation(); err != nil {
		t.Skip(err)
	}
	c.Dir = filepath.Join(t.TempDir(), strings.Repeat("long name ", 20))
	if err := os.Mkdir(c.Dir, 0o700); err != nil {
		t.Fatal(err)
	}
	cmd.Stderr = os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	closer, err := Wrap(cmd, c)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := closer.Close(); err != nil {
			t.Error(err)
		}
		if left := must(os.ReadDir(c.Dir)); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
	})
	return closer
}

// start returns once the command has printed a line.
func start(t *testing.T, cmd *exec.Cmd) io.Reader {
	t.Helper()
	out := bufio.NewReader(must(cmd.StdoutPipe()))
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	if _, err := out.ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	return out
}

func TestCopiesShareAFixedPort(t *testing.T) {
	_, fixed := listen(t) // taken on the host too
	for range 2 {
		port, cmd := freePort(t), role("serve", fixed)
		wrapped(t, cmd, Config{In: map[int]int{port: fixed}})
		start(t, cmd)
		question := strings.Repeat("a", 1<<20)
		if answer, err := ask(loopback(port).address, question); err != nil || answer != strings.ToUpper(question) {
			t.Errorf("got %d bytes, %v", len(answer), err)
		}
	}
}

func TestOnlyListedPortsAreReachable(t *testing.T) {
	listener, open := listen(t)
	go shout(listener)
	closed := freePort(t)
	for name, tc := range map[string]struct {
		port int
		out  []int
		want string
	}{
		"listed":         {open, []int{open, open}, `"HELLO", refused: false`},
		"not listed":     {open, nil, `"", refused: true`},
		"nobody listens": {closed, []int{closed}, `"", refused: false`},
	} {
		t.Run(name, func(t *testing.T) {
			cmd := role("ask", tc.port)
			wrapped(t, cmd, Config{Out: tc.out})
			if got := string(must(cmd.Output())); got != tc.want {
				t.Errorf("got %s, want %s", got, tc.want)
			}
		})
	}
}

func TestAServerOfTheHostGetsTheInnerListener(t *testing.T) {
	_, port := listen(t) // On the host the port is someone else's, who never answers.
	cmd, served := role("ask", port), make(chan struct{})
	closer := wrapped(t, cmd, Config{Serve: map[netip.AddrPort]func(net.Listener){Loopback(port): func(inner net.Listener) {
		defer close(served)
		shout(inner)
	}}})
	if got, want := string(must(cmd.Output())), `"HELLO", refused: false`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if err := closer.Close(); err != nil {
		t.Fatal(err)
	}
	select {
	case <-served:
	default:
		t.Error("the server still runs after Close")
	}
}

func TestRefusalInsideClosesTheHostsConnection(t *testing.T) {
	port, cmd := freePort(t), role("serve", 8080)
	wrapped(t, cmd, Config{In: map[int]int{port: 8081}})
	start(t, cmd)
	conn := must(net.Dial("tcp", loopback(port).address))
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	if _, err := conn.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Errorf("got %v, want EOF", err)
	}
}

func TestCloseEndsOpenConnectionsAndFreesThePort(t *testing.T) {
	port, cmd := freePort(t), role("serve", 8080)
	closer := wrapped(t, cmd, Config{In: map[int]int{port: 8080}})
	start(t, cmd)
	conn := must(net.Dial("tcp", loopback(port).address))
	defer conn.Close()
	if err := closer.Close(); err != nil {
		t.Fatal(err)
	}
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	if _, err := conn.Read(make([]byte, 1)); err == nil || errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("the connection is still open: %v", err)
	}
	must(net.Listen("tcp", loopback(port).address)).Close()
}

func TestEndsAsTheCommandDoes(t *testing.T) {
	for script, want := range map[string]string{
		"true":                           "exit status 0",
		"exit 3":                         "exit status 3",
		"kill -TERM $$":                  "signal: terminated",
		"kill -KILL $$":                  "signal: killed",
		"kill -USR1 $$":                  "signal: user defined signal 1",
		"ulimit -c 0; kill -SEGV $$":     "signal: segmentation fault",
		`test -z "$` + jobVariable + `"`: "exit status 0",
	} {
		cmd := exec.Command("sh", "-c", script)
		wrapped(t, cmd, Config{})
		_ = cmd.Run()
		if got := strings.TrimSuffix(cmd.ProcessState.String(), " (core dumped)"); got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func TestOutlivesSIGTERMToTheGroup(t *testing.T) {
	cmd := exec.Command("sh", "-c", "trap 'exit 7' TERM; echo ready; while :; do sleep 0.05; done 2>/dev/null")
	wrapped(t, cmd, Config{})
	start(t, cmd)
	if err := unix.Kill(-cmd.Process.Pid, unix.SIGTERM); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 7 {
		t.Errorf("got %v, want the command's status 7", err)
	}
}

func TestCommandDiesWithTheHelper(t *testing.T) {
	cmd := role("serve", 8080)
	wrapped(t, cmd, Config{})
	out := start(t, cmd)
	if err := cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	// The pipe ends only when the command has let go of it too.
	if _, err := io.ReadAll(out); err != nil {
		t.Error(err)
	}
}

func TestTakenHostPortIsAnError(t *testing.T) {
	if _, err := isolation(); err != nil {
		t.Skip(err)
	}
	_, taken := listen(t)
	if _, err := Wrap(exec.Command("true"), Config{Dir: t.TempDir(), In: map[int]int{taken: 1}}); !errors.Is(err, syscall.EADDRINUSE) {
		t.Errorf("got %v, want EADDRINUSE", err)
	}
}
