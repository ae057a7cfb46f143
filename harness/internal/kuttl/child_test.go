package kuttl

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestCommandsInheritTheUsersRuntimeSettings(t *testing.T) {
	g := NewWithT(t)
	t.Setenv("GOMAXPROCS", "7")
	t.Setenv("GOGC", "")
	g.Expect(os.Unsetenv("GOGC")).To(Succeed())
	o := childOptions{scratch: t.TempDir()}
	child, err := o.command()
	g.Expect(err).NotTo(HaveOccurred())
	for _, variable := range child.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	g.Expect(os.Environ()).To(ContainElements("GOMAXPROCS=1", "GOGC=400"))

	encoded, err := os.ReadFile(filepath.Join(o.scratch, "spec.json"))
	g.Expect(err).NotTo(HaveOccurred())
	var s spec
	g.Expect(json.Unmarshal(encoded, &s)).To(Succeed())
	g.Expect(s.restoreEnvironment()).To(Succeed())
	g.Expect(os.Environ()).To(ContainElement("GOMAXPROCS=7"))
	g.Expect(os.Environ()).NotTo(ContainElement(Or(HavePrefix("GOGC="), HavePrefix(Variable+"="))))
}
