package cli

import (
	"path/filepath"
	"slices"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/reconform/reconform/reports"
)

var (
	// choosing are the flags that choose what a run does and shows, as opposed to how its subject is started.
	choosing = []string{"perturb", "seed", "budget", "replay", "shard", "profile", "scenario", "test", "out", "parallel", "verbose"}
	// notForCases are the further ones that `reconform test` does not take, or is given anew.
	notForCases = []string{"check", "kind", "patience", "fail-fast", "project", "no-gate"}
)

// replayCommand runs cmd again, for the one replay with an ID.
func replayCommand(cmd *cobra.Command, id string) string {
	words := slices.Concat([]string{cmd.Root().Name(), cmd.Name()}, cmd.Flags().Args(), givenFlags(cmd, choosing))
	return shellescape.QuoteCommand(append(words, "--replay", id))
}

// caseCommand runs a case that cmd has written under out, with the flags that start the project's operator. It leaves cmd's reports alone.
func caseCommand(cmd *cobra.Command, project, out, name string) string {
	words := []string{cmd.Root().Name(), "test", filepath.Join(out, reports.CasesDir), "--test", "^" + name + "$", "--project", project}
	words = append(words, givenFlags(cmd, slices.Concat(choosing, notForCases))...)
	return shellescape.QuoteCommand(append(words, "--out", filepath.Join(out, "test")))
}

// givenFlags spells out the flags that the user has set, except some.
func givenFlags(cmd *cobra.Command, except []string) (words []string) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			if !slices.Contains(except, flag.Name) {
				words = append(words, "--"+flag.Name+"="+value)
			}
		}
	})
	return words
}
