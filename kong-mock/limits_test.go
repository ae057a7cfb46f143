package kongmock_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	kongmock "github.com/reconform/reconform/kong-mock"
)

func aliasBomb(leaf string) string {
	text := "_format_version: '3.0'\n_ignore:\n- &a0 " + leaf + "\n"
	for i := 1; i < 12; i++ {
		text += fmt.Sprintf("- &a%d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	return text
}

func TestRefusesWhatIsPastALimit(t *testing.T) {
	const prefix = `{"_format_version":"3.0","_ignore":`
	for _, c := range []struct {
		name, contentType, body string
		status                  int
		want                    string
	}{
		{"a large body", "application/json", prefix + `["` + strings.Repeat("x", 10<<20) + `"]}`, 413, "Request Entity Too Large"},
		{"deep JSON", "application/json", prefix + strings.Repeat("[", 1000) + strings.Repeat("]", 1000) + "}", 400, "Cannot parse JSON body"},
		{"the deepest JSON allowed", "application/json", prefix + strings.Repeat("[", 999) + strings.Repeat("]", 999) + "}", 201, "{}"},
		{"deep YAML", "application/yaml", "a: " + strings.Repeat("[", 2000) + strings.Repeat("]", 2000), 400, "more than 1000 levels"},
		{"many objects", "application/json", prefix + "[" + strings.Repeat("{},", 500_000) + "{}]}", 413, "500000 lists and objects"},
		{"many YAML values", "application/yaml", "a: [" + strings.Repeat("a,", 2_000_000) + "]", 413, "more than"},
		{"an alias bomb", "application/yaml", aliasBomb("x"), 413, "more than"},
		{"an alias bomb of text", "application/yaml", aliasBomb(strings.Repeat("x", 1<<20)), 413, "more than"},
		{"an alias of itself", "application/yaml", "a: &a [*a]", 400, "more than 1000 levels"},
		{"a huge form index", "application/x-www-form-urlencoded", "_format_version=3.0&_ignore[999999999999]=x", 400, "expected an array"},
	} {
		t.Run(c.name, func(t *testing.T) {
			kong := newKong(t, kongmock.Options{})
			got := send(kong, "POST", "/config", c.contentType, c.body)
			if got.Status != c.status || !strings.Contains(string(got.Body), c.want) {
				t.Errorf("got %d %.200s, want %d with %q", got.Status, got.Body, c.status, c.want)
			}
		})
	}
}

// endless is a body of unknown length that counts what is read of it.
type endless struct{ read int }

func (e *endless) Read(p []byte) (int, error) {
	e.read += len(p)
	return len(p), nil
}

func TestStopsReadingAnEndlessBody(t *testing.T) {
	body, recorder := &endless{}, httptest.NewRecorder()
	request := httptest.NewRequest("POST", "/config", io.NopCloser(body))
	request.Header.Set("Content-Type", "application/json")
	newKong(t, kongmock.Options{}).ServeHTTP(recorder, request)
	if recorder.Code != http.StatusRequestEntityTooLarge || body.read > 11<<20 {
		t.Errorf("got %d after %d bytes, want 413 after 10 MiB", recorder.Code, body.read)
	}
}
