package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
)

func clearEnvironment(t *testing.T) {
	for _, name := range []string{"KONG_ADMIN_LISTEN", "KONG_STATUS_LISTEN", "KONG_ROUTER_FLAVOR", "KONG_DATABASE"} {
		t.Setenv(name, "")
	}
}

func TestServesWhereKongsVariablesSay(t *testing.T) {
	clearEnvironment(t)
	t.Setenv("KONG_ADMIN_LISTEN", "127.0.0.1:0 http2 ssl, 127.0.0.1:0 reuseport backlog=16384")
	t.Setenv("KONG_STATUS_LISTEN", ":0")
	t.Setenv("KONG_ROUTER_FLAVOR", "expressions")
	t.Setenv("KONG_DATABASE", "off")
	ctx, stop := context.WithCancel(t.Context())
	printed, out := io.Pipe()
	command := newCommand()
	command.SetOut(out)
	command.SetArgs([]string{"--kong-version", "3.4"})
	ended := make(chan error)
	go func() {
		err := command.ExecuteContext(ctx)
		_ = out.CloseWithError(err)
		ended <- err
	}()

	lines := bufio.NewScanner(printed)
	for _, want := range []struct{ path, text string }{{"/", `"router_flavor":"expressions"`}, {"/status/ready", "no configuration available"}} {
		lines.Scan()
		_, url, _ := strings.Cut(lines.Text(), " on ")
		if !strings.HasPrefix(url, "http://127.0.0.1:") {
			t.Fatalf("printed %q (%v), want an address on loopback", lines.Text(), lines.Err())
		}
		response, err := http.Get(url + want.path)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		response.Body.Close()
		if !strings.Contains(string(body), want.text) || response.Header.Get("Server") != "kong/3.4.2" {
			t.Errorf("GET %s: %s from %s, want %s from kong/3.4.2", want.path, body, response.Header.Get("Server"), want.text)
		}
	}
	stop()
	if err := <-ended; err != nil {
		t.Errorf("a signal ended it with %v", err)
	}
}

func TestNamesBadSettings(t *testing.T) {
	for _, c := range []struct{ args, database, want string }{
		{"--kong-version 2.8", "", `unsupported Kong version "2.8"`},
		{"--kong-version 3.10", "", `unsupported Kong version "3.10"`},
		{"--router-flavor fast", "", `unknown router flavor "fast"`},
		{"--listen 8001", "", "--listen: address 8001: missing port"},
		{"--listen 127.0.0.1:0 --status-listen nowhere", "", "--status-listen: address nowhere: missing port"},
		{"--listen 127.0.0.1:0", "postgres", "only DB-less mode"},
	} {
		clearEnvironment(t)
		t.Setenv("KONG_DATABASE", c.database)
		command := newCommand()
		command.SetArgs(strings.Fields(c.args))
		if err := command.ExecuteContext(t.Context()); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.args, err, c.want)
		}
	}
}
