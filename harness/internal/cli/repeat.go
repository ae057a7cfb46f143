package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/reconform/reconform/reports"
)

var (
	// choosing are the flags that choose what a run does and shows, as opposed to how its subject is started.
	choosing = []string{"perturb", "seed", "budget", "replay", "shard", "profile", "scenario", "test", "out", "parallel", "verbose"}
	// notForCases are the further ones that `reconform test` does not take, or is given anew.
	notForCases = []string{"check", "kind", "patience", "fail-fast", "sample", "project", "no-gate", "cover", "base", "base-bin"}
)

// replayCommand runs cmd again, for the one replay with an ID.
func replayCommand(cmd *cobra.Command, id string) string {
	start := append([]string{cmd.Root().Name(), cmd.Name()}, cmd.Flags().Args()...)
	return commandLine(start, cmd, choosing, "--replay", id)
}

// caseCommand runs a case that cmd has written under out, with the flags that start the project's operator. It leaves cmd's reports alone.
func caseCommand(cmd *cobra.Command, isBare bool, project, out, name string) string {
	start := []string{cmd.Root().Name(), "test", filepath.Join(out, reports.CasesDir), "--test", "^" + name + "$"}
	if isBare {
		start = append(start, "--shared")
	} else {
		start = append(start, "--project", project)
	}
	return commandLine(start, cmd, slices.Concat(choosing, notForCases), "--out", filepath.Join(out, "test"))
}

// commandLine puts the flags that the user has set, except some, between start and end.
func commandLine(start []string, cmd *cobra.Command, except []string, end ...string) string {
	words := []string{shellescape.QuoteCommand(start)}
	variables := shellVariables{}
	for _, given := range givenFlags(cmd) {
		if !slices.Contains(except, given.name) {
			words = append(words, given.spell(variables))
		}
	}
	return strings.Join(append(words, shellescape.QuoteCommand(end)), " ")
}

// spell quotes a flag for the shell. In place of each secret it refers to a variable, and the shell stops if that is not set.
func (f givenFlag) spell(variables shellVariables) string {
	var word strings.Builder
	prefix, done := "--"+f.name+"=", 0
	for _, secret := range f.secrets {
		if literal := prefix + f.value[done:secret.At]; literal != "" {
			word.WriteString(shellescape.Quote(literal))
		}
		fmt.Fprintf(&word, `"${%s:?}"`, variables.nameFor(f.name, secret))
		prefix, done = "", secret.At+len(secret.Value)
	}
	if literal := prefix + f.value[done:]; literal != "" {
		word.WriteString(shellescape.Quote(literal))
	}
	return word.String()
}
