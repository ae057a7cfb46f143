package scenarios

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

// KUDO and Config Sync, like older Kubernetes libraries, take a document that begins with a brace for JSON.
func TestNoEmbeddedManifestIsOneFlowMapping(t *testing.T) {
	flowMapping := regexp.MustCompile(`(?m)(^ *|")\{(apiVersion|kind): .*`)
	files, err := filepath.Glob("*/*/*.yaml")
	if err != nil || len(files) == 0 {
		t.Fatalf("found no steps: %v", err)
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if found := flowMapping.Find(text); found != nil {
			t.Errorf("%s: write this manifest with one top-level field to a line: %s", file, found)
		}
	}
}
