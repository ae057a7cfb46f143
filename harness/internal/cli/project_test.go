package cli

import (
	"io"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestFlagsThatWouldBeIgnoredAreRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	for line, want := range map[string]string{
		"init --upgrade-from old":                 "--upgrade-from has no place in reconform.yaml",
		"init --no-isolation":                     "--no-isolation has no place in reconform.yaml",
		"init --subject other.yaml":               "--subject has no place in reconform.yaml",
		"check --upgrade-from old --check update": "--upgrade-from is for the upgrade check",
		"up --project . --sample a.yaml -- true":  "--sample",
	} {
		words := strings.Fields(line)
		cmd := map[string]func() *cobra.Command{"init": newInitCommand, "check": newCheckCommand, "up": newUpCommand}[words[0]]()
		cmd.SetArgs(words[1:])
		cmd.SetOut(io.Discard)
		cmd.SetErr(io.Discard)
		if err := cmd.Execute(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", line, err, want)
		}
	}
}
