package reports_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/reconform/reconform/reports"
)

const storedPath = "testdata/v1alpha1.json"

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func stored() *reports.Report { return must(reports.Read(storedPath)) }

// written writes r and returns its directory.
func written(t *testing.T, r *reports.Report) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "out dir")
	if err := reports.Write(dir, r); err != nil {
		t.Fatal(err)
	}
	return dir
}

func output(t *testing.T, r *reports.Report, name string) string {
	t.Helper()
	return string(must(os.ReadFile(filepath.Join(written(t, r), name))))
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error; want one with %q", parts)
	}
	wantAll(t, err.Error(), parts...)
}

func asJSON(v any) string { return string(must(json.MarshalIndent(v, "", " "))) }

// markup would take effect in one format or another if it were not kept as text.
const markup = "</pre></title></script>\"'><img id=injected src=x onerror=document.title='injected'>]]>&amp;\x1b[2J\x00\u202e\ufffe\n```\n# heading | @team\n"

// marked is a report of every part, with markup in each of its free texts.
func marked() *reports.Report {
	r, check := explained(), undecided()
	r.Findings, r.Coverage = check.Findings, check.Coverage
	r.Incomplete, r.Log = "stopped", []string{"waiting"}
	r.Tally()
	var mark func(v reflect.Value)
	mark = func(v reflect.Value) {
		switch v.Kind() {
		case reflect.Pointer:
			mark(v.Elem())
		case reflect.Struct:
			for field, value := range v.Fields() {
				if field.IsExported() {
					mark(value)
				}
			}
		case reflect.Slice:
			for i := range v.Len() {
				mark(v.Index(i))
			}
		case reflect.Map:
			for _, key := range v.MapKeys() {
				v.SetMapIndex(key, reflect.ValueOf(markup))
			}
		case reflect.String:
			if v.Type() == reflect.TypeFor[string]() {
				v.SetString(v.String() + markup)
			}
		}
	}
	mark(reflect.ValueOf(r))
	return r
}
