package cli

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/reconform/reconform/harness/internal/base/netns"
	"github.com/reconform/reconform/harness/internal/cluster/controlplane"
)

// madeUpName matches the namespaces that differ from run to run.
var madeUpName = regexp.MustCompile(`rc-\w{8}`)

// A lesson is a shell block of the tutorial, and the text up to the next one.
type lesson struct{ script, text string }

func lessons(page string) (all []lesson) {
	for _, part := range strings.Split(page, "```sh\n")[1:] {
		script, text, _ := strings.Cut(part, "```\n")
		all = append(all, lesson{script, text})
	}
	return all
}

func page(t *testing.T, name string) string {
	t.Helper()
	return read(t, name)[filepath.Join(repository, name)]
}

// clone returns a folder that is, for the tutorial, a clone after `make build`, and the variables to work in it with.
func clone(t *testing.T) (dir string, env []string) {
	t.Helper()
	dir = t.TempDir()
	const example = "examples/cache-operator"
	program := filepath.Join(dir, "bin", "reconform")
	assets, err := controlplane.Provide(t.Context(), io.Discard)
	err = errors.Join(err, os.Mkdir(filepath.Dir(program), 0o755), os.CopyFS(filepath.Join(dir, example), os.DirFS(filepath.Join(repository, example))))
	// Whoever has followed the tutorial in this checkout may have left its case behind.
	err = errors.Join(err, os.RemoveAll(filepath.Join(dir, example, "test/e2e/cleanup-cache-clusterrole-stays")))
	for _, name := range []string{"go.mod", "go.sum"} {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(page(t, name)), 0o644))
	}
	// These hints keep the runs short, and leave what the tutorial shows as it is.
	hints := "hints: {ignore: [spec.extraArgs, spec.image, spec.metrics, spec.passwordSecret, spec.resources, spec.service]}\n"
	err = errors.Join(err, os.WriteFile(filepath.Join(dir, example, "reconform.yaml"), []byte(hints), 0o644), commitAll(t, dir))
	if built := os.Getenv("RECONFORM_BIN"); built != "" {
		err = errors.Join(err, os.Symlink(built, program))
	} else {
		err = errors.Join(err, exec.CommandContext(t.Context(), "go", "build", "-o", program, ".").Run())
	}
	goCache, goErr := exec.CommandContext(t.Context(), "go", "env", "GOCACHE").Output()
	if err := errors.Join(err, goErr); err != nil {
		t.Fatal(err)
	}
	// The built operator is to stay out of the user's cache.
	return dir, append(os.Environ(), "KUBEBUILDER_ASSETS="+assets, "GOCACHE="+strings.TrimSpace(string(goCache)), "XDG_CACHE_HOME="+t.TempDir())
}

func commitAll(t *testing.T, dir string) error {
	git := exec.CommandContext(t.Context(), "sh", "-ec", "git init; git add .; git -c user.name=a -c user.email=a@example.test commit -m Begin")
	git.Dir, git.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	return git.Run()
}

// requireShown fails unless each line of a page's text blocks is in the output. It returns how many there are.
func requireShown(t *testing.T, text, output string) (lines int) {
	t.Helper()
	for _, block := range fencedBlock.FindAllStringSubmatch(text, -1) {
		for line := range strings.Lines(block[2]) {
			if block[1] != "text" || line == "...\n" {
				continue
			}
			if lines++; !strings.Contains(madeUpName.ReplaceAllString(output, ""), madeUpName.ReplaceAllString(line, "")) {
				t.Errorf("the manual shows this line, which was not printed:\n%s\n%s", line, output)
			}
		}
	}
	return lines
}

func TestTutorial(t *testing.T) {
	tutorial := page(t, "docs/tutorial.md")
	if !strings.Contains(tutorial, "```yaml\n"+page(t, "examples/ci/operator.yaml")+"```") {
		t.Error("the tutorial's workflow is not examples/ci/operator.yaml, which is the one that is linted")
	}
	// These flags spare time and memory, and leave the output as it is.
	check, diff := "reconform check --patience 1s --parallel 1", "reconform diff --parallel 1"
	if netns.CanContain() != nil {
		check, diff = check+" --no-isolation", diff+" --no-isolation"
	}
	withFlags := strings.NewReplacer("reconform check", check, "reconform diff", diff)
	dir, env := clone(t)
	all := lessons(tutorial)
	// Each lesson has a shell of its own, so each repeats the first, which sets the PATH and the folder.
	enter := strings.Replace(all[0].script, "make build\n", "", 1)
	var printed string
	var shown int
	for _, l := range all[1:] {
		cmd := exec.CommandContext(t.Context(), "sh", "-ec", enter+withFlags.Replace(l.script))
		cmd.Dir, cmd.Env = dir, env
		output, err := cmd.CombinedOutput()
		want := 0
		if strings.Contains(l.text, "The exit code is 1") {
			want = 1
		}
		if cmd.ProcessState.ExitCode() != want {
			t.Fatalf("%sshould exit with %d: %v\n%s", l.script, want, err, output)
		}
		// Where the clock cannot be moved, the wait is the short one that this test asks for.
		shownAs := regexp.MustCompile(`was given \d+s`).ReplaceAllString(string(output), "was given 1h")
		shown += requireShown(t, l.text, shownAs)
		printed += shownAs
	}
	if shown == 0 || requireShown(t, page(t, "README.md"), printed) == 0 {
		t.Error("the output that the tutorial or the README shows was not found")
	}
}
