package kongmock_test

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	kongmock "github.com/reconform/reconform/kong-mock"
)

// recording is one line of a file in testdata: an exchange, or the steps of a sequence.
type recording struct {
	Name string
	exchange
	Steps []exchange
}

type exchange struct {
	Request struct {
		Method, Path, ContentType, Listener string
		Body                                body
	}
	Response response
}

type response struct {
	Status             int
	ContentType, Allow string
	Body               body
	Unstable           []string
}

// body is text, which the controller's traffic holds as parsed JSON.
type body string

func (b *body) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || data[0] == 'n' {
		return json.Unmarshal(data, (*string)(b))
	}
	*b = body(data)
	return nil
}

func readRecordings(t testing.TB, name string) []recording {
	t.Helper()
	file, err := os.Open(filepath.Join("testdata", name+".jsonl.gz"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	text, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	var recordings []recording
	for decoder := json.NewDecoder(text); ; {
		var r recording
		if err := decoder.Decode(&r); errors.Is(err, io.EOF) {
			return recordings
		} else if err != nil {
			t.Fatal(err)
		}
		if r.Steps == nil {
			r.Steps = []exchange{r.exchange}
		}
		recordings = append(recordings, r)
	}
}

func newKong(t testing.TB, options kongmock.Options) *kongmock.Server {
	t.Helper()
	kong, err := kongmock.New(options)
	if err != nil {
		t.Fatal(err)
	}
	return kong
}

func send(kong http.Handler, method, path, contentType, text string) response {
	request := httptest.NewRequest(method, path, strings.NewReader(text))
	if contentType != "" {
		request.Header.Set("Content-Type", contentType)
	}
	recorder := httptest.NewRecorder()
	kong.ServeHTTP(recorder, request)
	return response{
		Status: recorder.Code, Body: body(recorder.Body.String()),
		ContentType: recorder.Header().Get("Content-Type"), Allow: recorder.Header().Get("Allow"),
	}
}

func push(kong http.Handler, document string) response {
	return send(kong, "POST", "/config?flatten_errors=1", "application/json", document)
}

func (e exchange) replay(kong *kongmock.Server) response {
	var listener http.Handler = kong
	if e.Request.Listener == "status" {
		listener = kong.StatusHandler()
	}
	return send(listener, e.Request.Method, e.Request.Path, e.Request.ContentType, string(e.Request.Body))
}
