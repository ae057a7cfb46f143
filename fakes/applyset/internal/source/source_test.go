package source

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"
)

func configMap(name, metadata string) string {
	return fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: %s\n  %s\n", name, metadata)
}

func dependent(name, on string) string {
	return configMap(name, "annotations: {"+dependsOnAnnotation+": '"+on+"'}")
}

func read(files map[string]string, namespace string) (string, []Error) {
	commit := fstest.MapFS{}
	for name, content := range files {
		commit[name] = &fstest.MapFile{Data: []byte(content)}
	}
	objects, faults := Read(commit, namespace)
	var keys []string
	for _, o := range objects {
		keys = append(keys, o.Key.String())
	}
	return strings.Join(keys, " "), faults
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := configMap("a", "") + "---\n" + configMap("b", "")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{
		"clean":           clean,
		"BOM":             "\ufeff---\n" + clean,
		"UTF-16":          utf16,
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"empty documents": "# header\n---\n---\n" + clean + "--- # nothing more\n",
		"no last newline": strings.TrimSpace(clean),
	} {
		got, faults := read(map[string]string{"deep/APP.YML": content, "README.md": "not: [yaml"}, "shop")
		if want := "ConfigMap/shop/a ConfigMap/shop/b"; got != want || faults != nil {
			t.Errorf("%s: got %q and %v, want %q", name, got, faults, want)
		}
	}
}

func TestDependenciesComeFirst(t *testing.T) {
	got, faults := read(map[string]string{
		"1.yaml": dependent("last", "example.test/namespaces/shop/Widget/gear"),
		"2.json": `{"apiVersion": "example.test/v1", "kind": "Widget", "metadata": {"name": "gear", "namespace": "shop"}}`,
		"3.yaml": "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: w}, spec: {group: example.test, names: {kind: Widget}}}",
		"4.yaml": "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}",
	}, "")
	if want := "Namespace/shop CustomResourceDefinition.apiextensions.k8s.io/w Widget.example.test/shop/gear ConfigMap/last"; got != want {
		t.Errorf("got %q and %v, want %q", got, faults, want)
	}
}

func TestAFaultYieldsNoObject(t *testing.T) {
	for content, want := range map[string]string{
		configMap("b", "") + "---\nkind: [": "line 7",
		"kind: ConfigMap":                   "apiVersion, kind and metadata.name are required",
		"- a list":                          "cannot unmarshal array",
		configMap("b", "name: c"):           `key "name" already set`,
		configMap("b", "labels: {tier: 1}"): "tier",
		configMap("b", "namespace: 2024"):   "metadata.namespace: 2024 is not a string",
		configMap("b", "namespace: {a: b}"): "is not a string",
		configMap("a", ""):                  "already declared in a.yaml",
		dependent("b", "ConfigMap"):         "is neither",
		dependent("b", "/Namespace/gone"):   "Namespace/gone, which is not declared",

		dependent("b", "/namespaces/shop/ConfigMap/b"): "depends on itself",
	} {
		got, faults := read(map[string]string{"a.yaml": configMap("a", ""), "b.yaml": content}, "shop")
		if got != "" || len(faults) != 1 || faults[0].Path != "b.yaml" || !strings.Contains(faults[0].Error(), want) {
			t.Errorf("%q: got %q and %v, want only a fault with %q", content, got, faults, want)
		}
	}
}
