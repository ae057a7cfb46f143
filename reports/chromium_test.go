//go:build browser

package reports_test

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"testing"
	"time"
)

// A tab drives headless Chromium through its DevTools pipe.
type tab struct {
	t       *testing.T
	to      *os.File
	from    *bufio.Reader
	session string
	lastID  int
	events  []message
}

type message struct {
	ID      int             `json:"id,omitempty"`
	Session string          `json:"sessionId,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   json.RawMessage `json:"error,omitempty"`
}

type params map[string]any

func startChromium(t *testing.T) *tab {
	program, err := exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	if err != nil {
		t.Fatalf("this test needs Chromium: install it, or set CHROMIUM to its path or Chrome's: %v", err)
	}
	args := []string{
		"--headless", "--remote-debugging-pipe", "--user-data-dir=" + t.TempDir(), "--host-resolver-rules=MAP * ~NOTFOUND",
		"--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root otherwise
	}
	commands, to, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	from, answers, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.ExtraFiles = []*os.File{commands, answers}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	t.Cleanup(func() {
		cancel()
		_ = cmd.Wait()
	})
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	commands.Close()
	answers.Close()

	b := &tab{t: t, to: to, from: bufio.NewReader(from)}
	var ids struct{ TargetID, SessionID string }
	b.call("Target.createTarget", params{"url": "about:blank"}, &ids)
	b.call("Target.attachToTarget", params{"targetId": ids.TargetID, "flatten": true}, &ids)
	b.session = ids.SessionID
	for _, domain := range []string{"Page", "Runtime", "Log", "Network"} {
		b.call(domain+".enable", params{}, new(any))
	}
	return b
}

func (b *tab) next() message {
	raw, err := b.from.ReadBytes(0)
	var m message
	if err == nil {
		err = json.Unmarshal(raw[:len(raw)-1], &m)
	}
	if err != nil {
		b.t.Fatalf("reading from Chromium: %v", err)
	}
	if m.ID == 0 {
		b.events = append(b.events, m)
	}
	return m
}

func (b *tab) call(method string, p params, result any) {
	b.t.Helper()
	b.lastID++
	must(b.to.Write(append(must(json.Marshal(message{ID: b.lastID, Session: b.session, Method: method, Params: must(json.Marshal(p))})), 0)))
	m := b.next()
	for m.ID != b.lastID {
		m = b.next()
	}
	if err := json.Unmarshal(m.Result, result); err != nil {
		b.t.Fatalf("%s: %s", method, m.Error)
	}
}

// seen returns the events of one kind since the page was opened.
func (b *tab) seen(method string) []message {
	return slices.DeleteFunc(slices.Clone(b.events), func(m message) bool { return m.Method != method })
}

func (b *tab) open(path, fragment string) {
	b.events = nil
	b.call("Page.navigate", params{"url": (&url.URL{Scheme: "file", Path: path, Fragment: fragment}).String()}, new(any))
	for len(b.seen("Page.loadEventFired")) == 0 {
		b.next()
	}
}

// eval returns an expression's value as a string.
func (b *tab) eval(expression string) string {
	b.t.Helper()
	var answer struct {
		Result           struct{ Value string }
		ExceptionDetails json.RawMessage
	}
	b.call("Runtime.evaluate", params{"expression": "String(" + expression + ")"}, &answer)
	if answer.ExceptionDetails != nil {
		b.t.Fatalf("%s: %s", expression, answer.ExceptionDetails)
	}
	return answer.Result.Value
}
