package kongmock

import (
	"io"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// pipes is a listener without a socket, which a test's fake clock needs.
type pipes chan net.Conn

func (p pipes) Accept() (net.Conn, error) {
	if conn, open := <-p; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}
func (p pipes) Close() error   { close(p); return nil }
func (p pipes) Addr() net.Addr { return &net.TCPAddr{} }

func TestStalledClientIsDropped(t *testing.T) {
	const post = "POST /config HTTP/1.1\r\nHost: kong\r\nContent-Type: application/json\r\nContent-Length: 25\r\n\r\n"
	for name, c := range map[string]struct {
		request, answer string
		fault           *Fault
		after           time.Duration
	}{
		"in the headers":       {request: "POST /config HTTP/1.1\r\n", after: time.Minute},
		"in the body":          {request: post + "{", answer: "HTTP/1.1 408", after: time.Minute},
		"in an unread body":    {request: strings.Replace(post, "POST /config", "GET /status", 1) + "{", answer: "HTTP/1.1 200", after: time.Minute},
		"during a fault":       {request: post + "{", fault: &Fault{Kind: Hang}, after: time.Minute},
		"but not while we are": {request: post + `{"_format_version":"3.0"}`, fault: &Fault{Kind: Hang, For: time.Hour}, answer: "HTTP/1.1 201", after: time.Hour + 75*time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				kong, err := New(Options{})
				if err == nil && c.fault != nil {
					err = kong.SetFault(*c.fault)
				}
				if err != nil {
					t.Fatal(err)
				}
				server, port := newListener(kong, "").server, make(pipes)
				go func() { _ = server.Serve(port) }()
				defer server.Close()
				client, accepted := net.Pipe()
				port <- accepted
				started := time.Now()
				_ = client.SetDeadline(started.Add(2 * time.Hour))
				_, _ = io.WriteString(client, c.request)
				answer, err := io.ReadAll(client)
				if took := time.Since(started).Truncate(time.Second); err != nil || took != c.after || !strings.HasPrefix(string(answer), c.answer) {
					t.Errorf("after %s: %.40q, %v; want %q and the end after %s", took, answer, err, c.answer, c.after)
				}
			})
		})
	}
}
