package lint

//go:generate go test -run TestSchemasAreCurrent -update

import (
	"bytes"
	"encoding/json"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
)

var update = flag.Bool("update", false, "rewrite the files in schemas/")

const (
	schemaDir = "../../../../schemas"
	draft     = "http://json-schema.org/draft-07/schema#"
)

type node = map[string]any

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// subjectSchema follows the Go type, and takes its descriptions from the fields' comments.
func subjectSchema() node {
	comments := map[string]string{}
	ast.Inspect(must(parser.ParseFile(token.NewFileSet(), "../../sandbox/subject/subject.go", nil, parser.ParseComments)), func(n ast.Node) bool {
		if spec, ok := n.(*ast.TypeSpec); ok {
			if fields, ok := spec.Type.(*ast.StructType); ok {
				for _, field := range fields.Fields.List {
					for _, name := range field.Names {
						comments[spec.Name.Name+"."+name.Name] = strings.Join(strings.Fields(field.Doc.Text()), " ")
					}
				}
			}
		}
		return true
	})
	var of func(t reflect.Type) node
	of = func(t reflect.Type) node {
		switch {
		case t == reflect.TypeFor[time.Duration]():
			return node{"type": "string", "pattern": `^([0-9.]+(ns|us|µs|ms|s|m|h))+$`}
		case t.Kind() == reflect.Pointer:
			return of(t.Elem())
		case t.Kind() == reflect.Slice:
			return node{"type": "array", "items": of(t.Elem())}
		case t.Kind() == reflect.Map:
			return node{"type": "object", "additionalProperties": of(t.Elem())}
		case t.Kind() == reflect.String:
			return node{"type": []string{"string", "number", "boolean"}} // any scalar is read as its text
		case t.Kind() == reflect.Bool:
			return node{"type": "boolean"}
		case t.Kind() != reflect.Struct:
			return node{"type": "integer"}
		}
		properties := node{}
		for field := range t.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); name != "-" && name != "" {
				property := of(field.Type)
				if comment := comments[t.Name()+"."+field.Name]; comment != "" {
					property["description"] = comment
				}
				properties[name] = property
			}
		}
		return node{"type": "object", "properties": properties, "additionalProperties": false}
	}
	schema := of(reflect.TypeFor[subject.Subject]())
	schema["$schema"], schema["title"], schema["required"] = draft, "reconform subject file", []string{"name", "command"}
	return schema
}

// objectsSchema follows the CRDs. It lets other kinds pass, since a step file mixes them.
func objectsSchema() node {
	var kinds []node
	for _, crd := range must(manifest.ReadFile("../../base/api/v1alpha1/crds.yaml")) {
		kind, _, _ := unstructured.NestedString(crd.Object, "spec", "names", "kind")
		versions, _, _ := unstructured.NestedSlice(crd.Object, "spec", "versions")
		schema, _, _ := unstructured.NestedMap(versions[0].(node), "schema", "openAPIV3Schema")
		forEditors(schema)
		kinds = append(kinds, node{
			"if": node{"type": "object", "required": []string{"apiVersion", "kind"}, "properties": node{
				"apiVersion": node{"const": v1alpha1.Group + "/" + v1alpha1.Version},
				"kind":       node{"const": kind},
			}},
			"then": schema,
		})
	}
	return node{"$schema": draft, "title": "reconform harness objects", "allOf": kinds}
}

// forEditors refuses unknown fields. It requires none and allows null, because asserts and updates are partial.
func forEditors(schema node) {
	for key := range schema {
		if key == "required" || key == "format" || strings.HasPrefix(key, "x-kubernetes-") {
			delete(schema, key)
		}
	}
	if name, ok := schema["type"].(string); ok {
		schema["type"] = []string{name, "null"}
	}
	if values, ok := schema["enum"].([]any); ok {
		schema["enum"] = append(values, nil)
	}
	for _, key := range []string{"items", "additionalProperties"} {
		if inner, ok := schema[key].(node); ok {
			forEditors(inner)
		}
	}
	if properties, ok := schema["properties"].(node); ok {
		schema["additionalProperties"] = false
		for _, property := range properties {
			forEditors(property.(node))
		}
	}
}

func TestSchemasAreCurrent(t *testing.T) {
	for name, schema := range map[string]node{"subject.json": subjectSchema(), "harness-objects.json": objectsSchema()} {
		path, want := filepath.Join(schemaDir, name), append(must(json.MarshalIndent(schema, "", "  ")), '\n')
		if *update {
			if err := os.WriteFile(path, want, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if got, _ := os.ReadFile(path); !bytes.Equal(got, want) {
			t.Errorf("schemas/%s is out of date: run make schemas", name)
		}
	}
}

func TestSchemasJudgeFiles(t *testing.T) {
	validate := func(name string, text []byte) error {
		instance := must(jsonschema.UnmarshalJSON(bytes.NewReader(must(yaml.YAMLToJSON(text)))))
		return jsonschema.NewCompiler().MustCompile(filepath.Join(schemaDir, name)).Validate(instance)
	}
	for _, tc := range []struct {
		schema, text string
		valid        bool
	}{
		{"subject.json", `{name: idle, command: [sleep, 3600], quiet: 50ms}`, true},
		{"subject.json", `{name: idle}`, false},
		{"subject.json", `{name: idle, command: [a], ready: {kongpush: true}}`, false},
		{"harness-objects.json", object, true},
		{"harness-objects.json", harness + "Kong\nspec: {fault: null}\nstatus: {accepted: 1}", true},
		{"harness-objects.json", harness + "Kong\nspec: {fault: {action: Explode}}", false},
		{"harness-objects.json", harness + "Write\nspec: {requests: [{verb: create, objcet: {}}]}", false},
	} {
		if err := validate(tc.schema, []byte(tc.text)); (err == nil) != tc.valid {
			t.Errorf("%s: got %v, want valid = %v", tc.text, err, tc.valid)
		}
	}
	for _, path := range must(filepath.Glob("../../cli/subjects/*.yaml")) {
		if err := validate("subject.json", must(os.ReadFile(path))); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}
