// Package engine runs one case under real kuttl. kuttl wants a *testing.T,
// writes ./kubeconfig and adds to the global scheme, so it gets a child process
// and a scratch directory.
package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	kuttl "github.com/kudobuilder/kuttl/pkg/apis/testharness/v1beta1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/reconform/reconform/harness/internal/proc"
)

// Spec is what the child is told.
type Spec struct {
	// Dir is the case's absolute path.
	Dir string
	// Suite gives the namespace, the timeout and the like. Its paths must be absolute.
	Suite     kuttl.TestSuite
	RunLabels labels.Set
	Vars      map[string]any
	// As is a user for kuttl to impersonate.
	As string
	// ApplyToken, if set, is one whose reads are not held. With it, objects are applied back to back and only checks wait.
	ApplyToken string
}

// Options describes a run.
type Options struct {
	Spec
	Workspace *proc.Workspace
	// Scratch is the child's working directory.
	Scratch string
	// Env is added to the child's environment. It must have KUBECONFIG.
	Env map[string]string
	// Assets is put last on the PATH, for kubectl.
	Assets string
	// OnStep is called as each step begins, and OnLine, if set, with each line of kuttl's log.
	OnStep func(step string)
	OnLine func(line string)
	// OnFailed, if set, is called when a step has failed. kuttl cleans up only once it has returned.
	OnFailed func(Result)
}

// Result is kuttl's verdict.
type Result struct {
	Passed bool
	// Step is the one that failed or was cut short. It is empty before the first step and in the cleanup.
	Step string
	// Checked says that the step got as far as its asserts.
	Checked bool
	// Errors are kuttl's own words.
	Errors []string
	// Log is the end of what the step logged.
	Log []string
	// Afterwards is what followed the failure of a step: its collectors' output, and the errors of the cleanup.
	Afterwards []string
}

// Run runs the case until it or ctx ends. An error is no verdict: kuttl itself broke.
func Run(ctx context.Context, o Options) (Result, error) {
	cmd, err := o.command()
	if err != nil {
		return Result{}, err
	}
	// After a failure, the child waits for its input to end.
	input, err := cmd.StdinPipe()
	if err != nil {
		return Result{}, err
	}
	t := &transcript{options: &o, resume: input}
	log := &proc.Log{OnLine: t.read}
	child, err := o.Workspace.Start(cmd, log)
	if err != nil {
		return Result{}, err
	}
	defer context.AfterFunc(ctx, child.Kill)()
	state := child.State()
	switch {
	case ctx.Err() != nil:
	case t.race || state.ExitCode() != 0 && (state.ExitCode() != 1 || t.Errors == nil):
		return t.Result, fmt.Errorf("kuttl broke down (%s):\n%s", state, strings.Join(log.Last(60), "\n"))
	default:
		t.Passed = state.Success()
	}
	return t.Result, nil
}

// Path is the PATH of commands: the user's ./bin, as in kuttl, then the usual one, then the control plane's kubectl.
func Path(userDir, assets string) string {
	return strings.Join([]string{filepath.Join(userDir, "bin"), os.Getenv("PATH"), assets}, string(os.PathListSeparator))
}

func (o Options) command() (*exec.Cmd, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	userDir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	spec, err := json.Marshal(o.Spec) //nolint:staticcheck // Suite.Config, which would not encode, is set only in the child.
	if err != nil {
		return nil, err
	}
	specFile := filepath.Join(o.Scratch, "spec.json")
	// kuttl overwrites this file, and would create it readable by all.
	for path, content := range map[string][]byte{specFile: spec, filepath.Join(o.Scratch, "kubeconfig"): nil} {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			return nil, err
		}
	}
	cmd := exec.Command(self)
	cmd.Dir = o.Scratch
	// kuttl expands $PWD in paths and commands, where it has to mean the user's directory.
	cmd.Env = append(cmd.Environ(), specVariable+"="+specFile, "PWD="+userDir, "PATH="+Path(userDir, o.Assets))
	for name, value := range o.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd, nil
}
