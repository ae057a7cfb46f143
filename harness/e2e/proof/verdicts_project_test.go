//go:build long

package proof

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

// exampleFields are those at the top of the example's spec, in either version.
var exampleFields = []string{
	"evictionPolicy", "extraArgs", "image", "metrics", "passwordSecret", "replicas", "resources", "service",
	"serviceAnnotations", "serviceType", "size",
}

// project copies the example's manifests as the row needs them, and returns the arguments that name it and its program.
func (r row) project(t *testing.T, known []string) []string {
	dir := copyOfExample(t, r.subjectFile(t, known), func(dir string) error {
		patches := slices.Concat(r.patches, furtherRules)
		if r.keepsRole {
			patches = r.patches
		}
		err := addPatches(filepath.Join(dir, "config/default/kustomization.yaml"), patches)
		if r.sample == "" {
			return err
		}
		return errors.Join(err, os.WriteFile(filepath.Join(dir, "config/samples/v1_cache.yaml"), []byte(r.sample), 0o600))
	})
	program := defective()
	if r.program != nil {
		program = r.program(t)
	}
	args := []string{dir, "--bin", program, "--env", "DEFECT=" + r.defects, "--env", "QUIRKS=" + r.quirks}
	if r.crd != "" {
		crds := t.TempDir()
		must(t, os.WriteFile(filepath.Join(crds, "crd.yaml"), []byte(r.crd), 0o600))
		args = append(args, "--crd-dir", crds)
	}
	return args
}

func (r row) subjectFile(t *testing.T, known []string) string {
	var ignore []string
	for _, field := range slices.Concat(exampleFields, list(r.ignore)) {
		if !slices.Contains(list(r.vary), field) {
			ignore = append(ignore, "spec."+field)
		}
	}
	var accepted []map[string]string
	for _, id := range known {
		accepted = append(accepted, map[string]string{"id": id, "reason": "It was found in the first run."})
	}
	hints := map[string]any{"ignore": ignore, "values": r.values}
	settings := map[string]any{"hints": hints, "knownFindings": accepted, "realTime": r.realTime}
	if r.runsServer {
		settings["operands"] = []map[string]any{{"container": "server", "command": []string{filepath.Join(filepath.Dir(defective()), "server")}}}
	}
	text, err := yaml.Marshal(settings)
	must(t, err)
	return string(text)
}

func sampleWith(spec string) string {
	return "apiVersion: example.com/v1\nkind: Cache\nmetadata: {name: demo}\nspec: {" + spec + "}\n"
}

// A patch sets a value, which is in YAML's flow style, at a JSON pointer in the objects of a kind.
type patch struct{ kind, pointer, value string }

// addPatches relies on the patches being the last thing in the kustomization.
func addPatches(kustomization string, patches []patch) error {
	text, err := os.ReadFile(kustomization)
	if err != nil {
		return err
	}
	for _, p := range patches {
		operation := fmt.Sprintf("- {op: add, path: %s, value: %s}", p.pointer, strings.Join(strings.Fields(p.value), " "))
		text = fmt.Appendf(text, "- target: {kind: %s}\n  patch: %q\n", p.kind, operation)
	}
	return os.WriteFile(kustomization, text, 0o600)
}

const v1Schema = "/spec/versions/0/schema/openAPIV3Schema/properties/"

// schemaField adds a field to the spec or the status of v1, or replaces it.
func schemaField(section, name, schema string) patch {
	return patch{"CustomResourceDefinition", v1Schema + section + "/properties/" + name, schema}
}

func specField(name, schema string) patch { return schemaField("spec", name, schema) }

func required(name string) patch {
	return patch{"CustomResourceDefinition", v1Schema + "spec/required", "[" + name + "]"}
}

func validatingAt(path string) patch {
	return patch{"ValidatingWebhookConfiguration", "/webhooks/0/clientConfig/service/path", path}
}

var withoutWebhooks = []patch{
	{"(Mutating|Validating)WebhookConfiguration", "/webhooks", "[]"},
	{"CustomResourceDefinition", "/spec/conversion", "{strategy: None}"},
}

// furtherRules allow the children and the Events of the defects and quirks.
var furtherRules = []patch{
	{"ClusterRole", "/rules/-", `{apiGroups: ["", apps, batch, coordination.k8s.io],
		resources: [secrets, serviceaccounts, pods, controllerrevisions, jobs, leases], verbs: [get, list, watch, create, update]}`},
	{"ClusterRole", "/rules/-", `{apiGroups: [events.k8s.io], resources: [events], verbs: [create, patch]}`},
}
