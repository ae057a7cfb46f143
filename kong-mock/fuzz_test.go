package kongmock_test

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"

	kongmock "github.com/reconform/reconform/kong-mock"
)

var (
	fuzzedTypes = []string{"application/json", "application/yaml", "application/x-www-form-urlencoded", "multipart/form-data; boundary=XBOUNDARY"}
	fuzzedKongs = []kongmock.Options{{}, {RouterFlavor: "expressions"}, {Version: "3.1"}, {Version: "3.2"}, {Version: "3.6"}}
)

// FuzzPush checks that no document panics, that a rejected one changes nothing, and that an
// accepted one can be read.
func FuzzPush(f *testing.F) {
	for i, r := range readRecordings(f, "corpus") {
		for kind, contentType := range fuzzedTypes {
			if r.Request.ContentType == contentType && strings.HasPrefix(r.Request.Path, "/config") && (kind > 0 || i%4 == 0) {
				f.Add(string(r.Request.Body), uint8(kind), uint8(0))
			}
		}
	}
	f.Fuzz(func(t *testing.T, document string, kind, variant uint8) {
		kong := newKong(t, fuzzedKongs[int(variant)%len(fuzzedKongs)])
		push(kong, `{"_format_version":"3.0","consumers":[{"username":"before"}]}`)
		before := send(kong, "GET", "/config", "", "")
		got := send(kong, "POST", "/config?flatten_errors=1", fuzzedTypes[int(kind)%len(fuzzedTypes)], document)
		if got.Status != 413 && got.Status != 415 && !json.Valid([]byte(got.Body)) {
			t.Errorf("the answer is not JSON: %s", got.Body)
		}
		after := send(kong, "GET", "/config", "", "")
		if after.Status != 200 || got.Status != 201 && after.Body != before.Body {
			t.Errorf("after a %d, GET /config gave %d %s", got.Status, after.Status, after.Body)
		}
	})
}

// FuzzRequest checks that no other request to a configured Kong panics or changes it.
func FuzzRequest(f *testing.F) {
	kong := newKong(f, kongmock.Options{})
	for _, r := range readRecordings(f, "corpus") {
		if r.Name == "sequence/read-entities" {
			r.Steps[0].replay(kong)
		}
		if r.Name == "sequence/read-entities" || r.Name == "sequence/writes-refused" || strings.HasPrefix(r.Name, "method/") {
			for _, step := range r.Steps {
				f.Add(step.Request.Method, step.Request.Path, string(step.Request.Body), uint8(0))
			}
		}
	}
	before := send(kong, "GET", "/config", "", "")
	f.Fuzz(func(t *testing.T, method, path, text string, kind uint8) {
		target, err := url.ParseRequestURI(path)
		if err != nil || path[0] != '/' || strings.Contains(path, " ") || strings.HasPrefix(target.Path, "/config") || strings.HasPrefix(target.Path, "/_mock") ||
			!strings.Contains(" GET HEAD POST PUT PATCH DELETE OPTIONS ", " "+method+" ") || strings.Contains(method, " ") {
			return
		}
		send(kong, method, path, fuzzedTypes[int(kind)%len(fuzzedTypes)], text)
		if send(kong, "GET", "/config", "", "").Body != before.Body {
			t.Errorf("%s %s changed the configuration", method, path)
		}
	})
}
