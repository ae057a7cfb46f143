//go:build long

package proof

import (
	"errors"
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
	t.Run("cleanup", func(t *testing.T) { findWithSecrets(t, "cleanup", "ownerless-secret", "Secret demo-peers") })
	t.Run("order", func(t *testing.T) { findWithSecrets(t, "order", "order", "example.com/checksum") })
}

// findWithSecrets checks an operator with a defect. Both the finding and the failure of its case must have a text.
func findWithSecrets(t *testing.T, check, defect, text string) {
	t.Parallel()
	dir := copyOfExample(t, "{}", func(dir string) error {
		role := filepath.Join(dir, "config/rbac/role.yaml")
		rules, err := os.ReadFile(role)
		rules = append(rules, "- {apiGroups: [''], resources: [secrets], verbs: [create]}\n"...)
		sample := filepath.Join(dir, "config/samples/v1_cache.yaml")
		return errors.Join(err, os.WriteFile(role, rules, 0o600), os.WriteFile(sample, []byte(sampleWithSecret), 0o600))
	})
	_, out := command(t, "check", dir, "--bin", defective(), "--env", "DEFECT="+defect, "--env", "TOKEN=swordfish",
		"--check", check, "--fail-fast", "--parallel", "1", "--patience", "1s")
	findings := readReport(t, out).Findings
	if len(findings) == 0 || !strings.Contains(findings[0].Explain("", 0), text) {
		t.Fatalf("it found %+v", findings)
	}
	secrets := regexp.MustCompile("swordfish|s3cr3t-horse|czNjcjN0LWhvcnNl")
	err := filepath.WalkDir(out, func(path string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); secrets.Match(content) {
			t.Errorf("%s has %s", path, secrets.Find(content))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	repeat := exec.CommandContext(t.Context(), "sh", "-c", `reconform() { "$RECONFORM_BIN" "$@"; }; `+findings[0].Command)
	repeat.Env = append(os.Environ(), "TOKEN=swordfish")
	if output, _ := repeat.CombinedOutput(); repeat.ProcessState.ExitCode() != 1 || !strings.Contains(string(output), text) {
		t.Errorf("%s ends with %v:\n%s", findings[0].Command, repeat.ProcessState, output)
	}
}
