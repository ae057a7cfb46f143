package cli

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func parsed(t *testing.T, name string, args ...string) *cobra.Command {
	t.Helper()
	cmd, _, err := newRootCommand("").Find([]string{name})
	if err == nil {
		err = cmd.ParseFlags(args)
	}
	if err != nil {
		t.Fatal(err)
	}
	return cmd
}

func TestACaseGetsTheFlagsThatStartTheOperator(t *testing.T) {
	cmd := parsed(t, "up", "--cluster=real", "--env=A=b c", "--env=D=e", "--perturb=all", "--patience=1s", "--", "./test.sh")
	const want = "reconform test out/findings --test '^a$' --project . --cluster=real '--env=A=b c' --env=D=e --out out/test"
	if got := caseCommand(cmd, false, ".", "out", "a"); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestACaseKeepsTheRaceDetectorButNotCoverage(t *testing.T) {
	line := caseCommand(parsed(t, "check", "--race", "--cover"), false, ".", "out", "a")
	if words := strings.Fields(line); !parsed(t, words[1], words[2:]...).Flags().Changed("race") {
		t.Errorf("got %s", line)
	}
}

func TestASecretIsTakenFromTheShellAndLeftOutOfLogs(t *testing.T) {
	for _, c := range []struct{ flags, variables string }{
		{"--env=TOKEN=swordfish", "TOKEN=swordfish"},
		{"--env=UPSTREAM=h7Kq2'$Lm", "UPSTREAM=h7Kq2'$Lm"},
		{"--env=IMAGE_SOURCE=https://me:swordfish@registry.test", "IMAGE_SOURCE=https://me:swordfish@registry.test"},
		{"--set=replicas=2,db.password=swordfish,tier=gold", "SET_DB_PASSWORD=swordfish"},
		{`--set=password=sword\,fish|--set=password={first1,second2}`, `SET_PASSWORD=sword\,fish|SET_PASSWORD_2={first1,second2}`},
		{"--arg=--api-key=swordfish|--arg=--leader-elect", "ARG_API_KEY=swordfish"},
		{"--env=PATH=/opt/x1:/opt/x2", "ENV_PATH=/opt/x1:/opt/x2"},
		{"--arg=--token|--arg=swordfish", "ARG_TOKEN=swordfish"},
		{"--template-var=pin=4711", "TEMPLATE_VAR_PIN=4711"},
		{"--controller=env PASSWORD='sword fish' bin/manager --v 2 --token abcdef", "CONTROLLER_PASSWORD=sword fish|CONTROLLER_TOKEN=abcdef"},
	} {
		flags, variables := strings.Split(c.flags, "|"), strings.Split(c.variables, "|")
		cmd := parsed(t, "test", flags...)
		line := replayCommand(cmd, "id")
		for _, variable := range variables {
			_, secret, _ := strings.Cut(variable, "=")
			if shown := line + newRedactor(cmd).String("log: "+secret); strings.Contains(shown, secret) {
				t.Errorf("%s is in %s", secret, shown)
			}
		}
		script := `reconform() { printf '%s|' "$@"; }; ` + line
		shell := exec.Command("sh", "-c", script)
		shell.Env = variables
		if got, err := shell.Output(); err != nil || string(got) != "test|"+c.flags+"|--replay|id|" {
			t.Errorf("%s runs as %s: %v", line, got, err)
		}
		if err := exec.Command("env", "-i", "/bin/sh", "-c", script).Run(); err == nil {
			t.Errorf("%s runs without its variables", line)
		}
	}
}

func TestPartsOfASecretAreLeftOutOfLogs(t *testing.T) {
	cmd := parsed(t, "check", "--env=DB=postgres://me:first1@db",
		`--set=password=second\,2,tokens={third3,fourth4}`, "--env=OPTIONS=-v --token=fifth5")
	if got := newRedactor(cmd).String("first1 second,2 third3 fourth4 fifth5"); strings.ContainsAny(got, "12345") {
		t.Errorf("got %s", got)
	}
}

func TestPlainSettingsStay(t *testing.T) {
	flags := []string{
		"--arg=--zap-log-level=debug", "--arg=--metrics-bind-address=:8080", "--arg=--sync-period=10s", "--arg=--cert-dir=/tmp/k8s-certs",
		"--env=DEFECT=panic", "--env=DEFECT=faults-deletion,drift",
		"--env=RELATED_IMAGE=registry.test/cache:7.2", "--env=WATCH_NAMESPACE=my-own-system",
		"--set=auth.enabled=true,image.tag=v1.2.3-rc1,replicas=3",
	}
	cmd, text := parsed(t, "check", flags...), strings.Join(flags, " ")
	if line := caseCommand(cmd, false, ".", "out", "a"); !strings.Contains(line, text) {
		t.Errorf("got %s", line)
	}
	if got := newRedactor(cmd).String(text); got != text {
		t.Errorf("got %s", got)
	}
}
