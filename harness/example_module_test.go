package harness_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestModuleOutsideTheCheckout runs a user's controller and its test, which can
// reach nothing but the public API.
func TestModuleOutsideTheCheckout(t *testing.T) {
	const module = "github.com/reconform/reconform"
	checkout, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/example-module")); err != nil {
		t.Fatal(err)
	}
	// With the checkout's requirements, it shares the compiled packages.
	for _, name := range []string{"go.mod", "go.sum"} {
		content, err := os.ReadFile(filepath.Join(checkout, name))
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), content, 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	run := func(args ...string) string {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir = dir
		cmd.Env = append(cmd.Environ(), "GOWORK=off")
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, output)
		}
		return string(output)
	}
	run("mod", "edit", "-module=example.com/widgets", "-require="+module+"@v0.0.0", "-replace="+module+"="+checkout)
	if output := run("test", "-count=1", "-vet=off", "-v", "."); !strings.Contains(output, "--- PASS: TestWidgets") {
		t.Errorf("the module's test did not run:\n%s", output)
	}
}
