//go:build long

package proof

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The Secret has the name of one that the operator leaves behind among its values.
const sampleWithSecret = `apiVersion: v1
kind: Secret
metadata: {name: login}
stringData: {password: s3cr3t-horse, peers: demo-peers}
---
apiVersion: example.com/v1
kind: Cache
metadata: {name: demo}
spec:
  passwordSecret: {name: login, key: password}
`

func TestAFindingHasNoSecretAndItsCommandRepeatsIt(t *testing.T) {
	dir := copyOfExample(t, "{}", func(dir string) error {
		return os.WriteFile(filepath.Join(dir, "config/samples/v1_cache.yaml"), []byte(sampleWithSecret), 0o600)
	})
	_, out := command(t, "check", dir, "--bin", defective(), "--env", "DEFECT=ownerless-secret", "--env", "TOKEN=swordfish",
		"--check", "cleanup", "--fail-fast", "--parallel", "1", "--patience", "1s")
	findings := readReport(t, out).Findings
	if len(findings) == 0 || !strings.Contains(strings.Join(findings[0].Details, "\n"), "Secret demo-peers") {
		t.Fatalf("it found %+v", findings)
	}
	secrets := regexp.MustCompile("swordfish|s3cr3t-horse|czNjcjN0LWhvcnNl")
	err := filepath.WalkDir(out, func(path string, _ fs.DirEntry, err error) error {
		if text, _ := os.ReadFile(path); secrets.Match(text) {
			t.Errorf("%s has %s", path, secrets.Find(text))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	repeat := exec.CommandContext(t.Context(), "sh", "-c", `reconform() { "$RECONFORM_BIN" "$@"; }; `+findings[0].Command)
	repeat.Env = append(os.Environ(), "TOKEN=swordfish")
	if output, _ := repeat.CombinedOutput(); repeat.ProcessState.ExitCode() != 1 || !strings.Contains(string(output), "Secret demo-peers") {
		t.Errorf("%s ends with %v:\n%s", findings[0].Command, repeat.ProcessState, output)
	}
}
