package reports_test

import (
	"encoding"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/encoding/unicode"

	"github.com/reconform/reconform/reports"
)

func storedText() string { return string(must(os.ReadFile(storedPath))) }

func parseJSON(text string) any { return must(jsonschema.UnmarshalJSON(strings.NewReader(text))) }

func saved(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestStoredReportKeepsItsMeaning(t *testing.T) {
	if again := output(t, stored(), "report.json"); !reflect.DeepEqual(parseJSON(again), parseJSON(storedText())) {
		t.Errorf("read and written again, it is:\n%s", again)
	}
}

func TestReadTakesFilesAsSaved(t *testing.T) {
	for name, text := range map[string]string{
		"BOM and CRLF":      "\ufeff" + strings.ReplaceAll(storedText(), "\n", "\r\n"),
		"UTF-16":            must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(storedText())),
		"a later field":     strings.Replace(storedText(), "{", `{"later": 1,`, 1),
		"an edited verdict": strings.ReplaceAll(storedText(), `"verdict": "error"`, `"verdict": "success"`),
	} {
		if r, err := reports.Read(saved(t, text)); err != nil || !reflect.DeepEqual(r, stored()) {
			t.Errorf("%s: read another report (%v)", name, err)
		}
	}
}

func TestReadRefuses(t *testing.T) {
	edit := func(from, to string) string { return strings.Replace(storedText(), from, to, 1) }
	for want, text := range map[string]string{
		"report.json:1: not a reconform report: unexpected end": "",
		"report.json:3: not a reconform report: invalid":        "{\n\"a\": 1,\n}",
		"report.json:13: not a reconform report":                edit("12.5", `"long"`),
		"exceeded max depth":                                    strings.Repeat("[", 20000),
		`apiVersion is ""`:                                      "null",
		`apiVersion is "reconform.test/v2"`:                     edit("v1alpha1", "v2"),
		"scenarios is missing":                                  edit(`"scenarios"`, `"tests"`),
		`has the result "ok"`:                                   edit(`"result": "pass"`, `"result": "ok"`),
		`has the level "basic"`:                                 edit(`"level": "core"`, `"level": "basic"`),
		`finding "a" has the level "grave"`:                     edit("{", `{"findings": [{"id": "a", "level": "grave"}],`),
		"there is no shard 3/3":                                 edit("{", `{"shard": {"index": 3, "count": 3},`),
	} {
		_, err := reports.Read(saved(t, text))
		wantError(t, err, want)
	}
	huge := saved(t, "")
	if err := os.Truncate(huge, 257<<20); err != nil {
		t.Fatal(err)
	}
	_, err := reports.Read(huge)
	wantError(t, err, "limit of 256 MiB")
}

func schema() *jsonschema.Schema {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	return compiler.MustCompile("report.schema.json")
}

func TestSchemaJudgesReports(t *testing.T) {
	valid := []string{storedText()}
	for _, r := range []*reports.Report{{}, run("pass +fail"), marked(), checked(), {Coverage: &reports.Coverage{Kinds: []reports.KindCoverage{{}}}}, split(stored(), 2)[1], {Perturbation: &reports.Perturbation{}}} {
		valid = append(valid, output(t, r, "report.json"))
	}
	for _, text := range valid {
		if err := schema().Validate(parseJSON(text)); err != nil {
			t.Error(err)
		}
	}
	for from, to := range map[string]string{`"result": "pass"`: `"result": "ok"`, `"versions"`: `"version"`, `"planned": 12`: `"planned": -1`} {
		if schema().Validate(parseJSON(strings.Replace(storedText(), from, to, 1))) == nil {
			t.Errorf("the schema takes %s", to)
		}
	}
}

func TestSchemaDescribesEveryField(t *testing.T) {
	var compare func(reflect.Type, *jsonschema.Schema)
	compare = func(typ reflect.Type, s *jsonschema.Schema) {
		if s.Ref != nil {
			s = s.Ref
		}
		switch {
		case typ.Kind() == reflect.Pointer:
			compare(typ.Elem(), s)
		case typ.Kind() == reflect.Slice:
			compare(typ.Elem(), s.Items2020)
		case typ.Kind() == reflect.Struct && !typ.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
			if typ.NumField() != len(s.Properties) {
				t.Errorf("%s has %d fields, and its schema %d", typ, typ.NumField(), len(s.Properties))
			}
			for field := range typ.Fields() {
				name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				if s.Properties[name] == nil {
					t.Fatalf("the schema lacks %s of %s", name, typ)
				}
				compare(field.Type, s.Properties[name])
			}
		}
	}
	compare(reflect.TypeFor[reports.Report](), schema())
}
