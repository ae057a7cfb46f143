package kongmock_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	kongmock "github.com/reconform/reconform/kong-mock"
)

const oneConsumer = `{"_format_version":"3.0","consumers":[{"username":"alice"}]}`

func hasAlice(kong http.Handler) bool {
	return send(kong, "GET", "/consumers/alice", "", "").Status == 200
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// get uses a new connection each time.
func get(url string) error {
	response, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}).Get(url)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

func TestFaultHitsOnlyTheChosenRequests(t *testing.T) {
	kong := newKong(t, kongmock.Options{})
	must(t, kong.SetFault(kongmock.Fault{Kind: kongmock.Status, Status: 503, Method: "POST", Path: "/config", Times: 2}))
	if send(kong, "GET", "/config", "", "").Status != 200 || send(kong, "POST", "/status", "", "").Status != 405 {
		t.Error("it hit another method or path")
	}
	for i, want := range []int{503, 503, 201} {
		if got := push(kong, oneConsumer).Status; got != want || hasAlice(kong) != (want == 201) {
			t.Errorf("push %d: got %d, applied %v; want %d", i+1, got, hasAlice(kong), want)
		}
	}
}

func TestGarbageIsNotJSON(t *testing.T) {
	kong := newKong(t, kongmock.Options{})
	must(t, kong.SetFault(kongmock.Fault{Kind: kongmock.Garbage}))
	if got := push(kong, oneConsumer); got.Status != 400 || got.Body == "" || json.Valid([]byte(got.Body)) {
		t.Errorf("got %d %s", got.Status, got.Body)
	}
	if send(kong.StatusHandler(), "GET", "/status", "", "").Status != 200 {
		t.Error("it hit the status listener")
	}
}

func TestHangLastsUntilItEndsOrTheClientGoes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		kong, start := newKong(t, kongmock.Options{}), time.Now()
		must(t, kong.SetFault(kongmock.Fault{Kind: kongmock.Hang, Method: "POST", For: time.Hour}))

		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		impatient := httptest.NewRequestWithContext(ctx, "POST", "/config", strings.NewReader(oneConsumer))
		impatient.Header.Set("Content-Type", "application/json")
		kong.ServeHTTP(httptest.NewRecorder(), impatient)
		if time.Since(start) != time.Minute || hasAlice(kong) {
			t.Errorf("an abandoned push ended after %v, applied %v", time.Since(start), hasAlice(kong))
		}
		if got := push(kong, oneConsumer); got.Status != 201 || time.Since(start) != time.Hour {
			t.Errorf("a patient push got %d after %v", got.Status, time.Since(start))
		}
	})
}

func TestRefuseClosesAndReopensThePort(t *testing.T) {
	kong := newKong(t, kongmock.Options{})
	listener, err := kong.Listen("127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	foreign := httptest.NewServer(kong)
	defer foreign.Close()

	must(t, kong.SetFault(kongmock.Fault{Kind: kongmock.Refuse}))
	if err := get("http://" + listener.Addr()); !errors.Is(err, syscall.ECONNREFUSED) {
		t.Errorf("its own port gave %v", err)
	}
	if err := get(foreign.URL); !errors.Is(err, syscall.ECONNRESET) && !errors.Is(err, io.EOF) {
		t.Errorf("httptest's port gave %v", err)
	}
	must(t, kong.ClearFault())
	must(t, errors.Join(get("http://"+listener.Addr()), get(foreign.URL)))
}

func TestControlRoutes(t *testing.T) {
	kong := newKong(t, kongmock.Options{})
	push(kong, oneConsumer)
	for _, step := range []struct {
		request string
		status  int
		text    string
	}{
		{"PUT /_mock/fault?kind=status&status=502&method=get", 204, ""},
		{"GET /consumers/alice", 502, "unexpected error"},
		{"DELETE /_mock/fault", 204, ""},
		{"GET /consumers/alice", 200, "alice"},
		{"POST /_mock/restart", 204, ""},
		{"GET /consumers/alice", 404, ""},
		{"GET /status", 200, `"configuration_hash":"00000000000000000000000000000000"`},
		{"PUT /_mock/fault?kind=slow", 400, "unknown kind"},
		{"PUT /_mock/fault?kind=status&code=500", 400, "code: unknown argument"},
		{"PUT /_mock/fault?kind=status&status=99", 400, "between 200 and 599"},
		{"PUT /_mock/fault?kind=hang&for=5", 400, "for: "},
		{"PUT /_mock/fault?kind=hang&path=config", 400, "does not start with /"},
		{"PUT /_mock/fault?kind=refuse", 400, "could then not be cleared"},
		{"PUT /_mock/fault?kind=refuse&for=1s&times=1", 400, "takes no method, path or count"},
		{"GET /_mock/help", 404, "use PUT"},
		{"GET /status", 200, ""},
	} {
		method, path, _ := strings.Cut(step.request, " ")
		if got := send(kong, method, path, "", ""); got.Status != step.status || !strings.Contains(string(got.Body), step.text) {
			t.Errorf("%s: got %d %s, want %d %s", step.request, got.Status, got.Body, step.status, step.text)
		}
	}
}
