package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/reconform/reconform/harness/internal/base/testtree"
	"github.com/reconform/reconform/reports"
)

func TestAcceptCommand(t *testing.T) {
	findings := []reports.CheckFinding{
		{ID: "update-a", Level: reports.Bug, Kind: "Cache", Field: "spec.size"},
		{ID: "effect-b", Level: reports.Advice},
		{ID: "drift-c", Level: reports.Bug, Origin: reports.Existing},
		{ID: "drift-d", Level: reports.Bug, Known: "Old."},
	}
	const old = "knownFindings:\n- {id: drift-d, reason: Old.}\n"
	for _, c := range []struct{ args, says, adds string }{
		{"", "Added update-a to reconform.yaml\n", "- id: update-a\n  reason: It is meant.\n  kind: Cache\n  field: spec.size\n"},
		{"effect-b", "Added effect-b to reconform.yaml\n", "- id: effect-b\n  reason: It is meant.\n"},
		{"drift-d", "drift-d is in reconform.yaml already\n", ""},
		{"effect-b --project sub", "Added effect-b to sub/reconform.yaml\n", ""},
		{"effect-b --subject sub/op.yaml", "Added effect-b to sub/op.yaml\n", ""},
		{"waits-a waits-a --out none", "Added waits-a to reconform.yaml\n", "- id: waits-a\n  reason: It is meant.\n"},
		{"update-a update-z", "reports/out/report.json has no finding update-z; it has: update-a, effect-b, drift-c, drift-d", ""},
		{"updaet-a --out none", "updaet-a is no finding's ID, which begins with the name of a check", ""},
		{"update --out none", "update is no finding's ID, which begins with the name of a check", ""},
		{"--out none", "open none/report.json: no such file or directory; run reconform check first, or name its directory with --out", ""},
		{"--out clean", "clean/report.json has no bug that fails the run; name any other finding by its ID", ""},
		{"--subject po.yaml", "--subject: stat po.yaml: no such file or directory", ""},
		{"--project gone", "writing gone/reconform.yaml: no such file or directory", ""},
		{"--reason=", "say why with --reason TEXT", ""},
	} {
		t.Chdir(testtree.Write(t, testtree.Files{"reconform.yaml": old, "sub/op.yaml": ""}))
		for dir, found := range map[string][]reports.CheckFinding{"reports/out": findings, "clean": findings[1:]} {
			if err := reports.Write(dir, &reports.Report{Findings: found}); err != nil {
				t.Fatal(err)
			}
		}
		var out strings.Builder
		cmd := newAcceptCommand()
		cmd.SetArgs(append([]string{"--reason", " It is\nmeant. "}, strings.Fields(c.args)...))
		cmd.SetOut(&out)
		cmd.SetErr(io.Discard)
		cmd.SilenceUsage = true
		if err := cmd.Execute(); err != nil {
			fmt.Fprint(&out, err)
		}
		if text, _ := os.ReadFile("reconform.yaml"); out.String() != c.says || string(text) != old+c.adds {
			t.Errorf("accept %s: says %q, want %q, and leaves\n%s", c.args, &out, c.says, text)
		}
	}
}

func TestAcceptStartsNoFileInAnotherFolderThanTheProjects(t *testing.T) {
	t.Chdir(testtree.Write(t, testtree.Files{"shop/main.go": ""}))
	report := &reports.Report{Subject: reports.Subject{Name: "shop"}, Findings: []reports.CheckFinding{{ID: "update-a", Level: reports.Bug}}}
	if err := reports.Write("out", report); err != nil {
		t.Fatal(err)
	}
	flags := acceptFlags{reason: "It is meant.", dir: ".", out: "out"}
	if err := flags.run(newAcceptCommand(), nil); err == nil || !strings.Contains(err.Error(), "name its folder with --project") {
		t.Errorf("beside the project: %v", err)
	}
	t.Chdir("shop")
	if flags.out = "../out"; flags.run(newAcceptCommand(), nil) != nil {
		t.Error("it fails in the project")
	}
}
