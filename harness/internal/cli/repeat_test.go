package cli

import (
	"testing"

	"github.com/spf13/cobra"
)

func TestACaseGetsTheFlagsThatStartTheOperator(t *testing.T) {
	cmd := &cobra.Command{Use: "up"}
	(&cobra.Command{Use: "reconform"}).AddCommand(cmd)
	cmd.Flags().String("cluster", "", "")
	cmd.Flags().StringArray("env", nil, "")
	cmd.Flags().String("perturb", "", "")
	cmd.Flags().String("patience", "", "")
	if err := cmd.ParseFlags([]string{"--cluster=real", "--env=A=b c", "--env=D=e", "--perturb=all", "--patience=1s", "--", "./test.sh"}); err != nil {
		t.Fatal(err)
	}
	const want = "reconform test out/findings --test '^a$' --project . --cluster=real '--env=A=b c' --env=D=e --out out/test"
	if got := caseCommand(cmd, ".", "out", "a"); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
