package kuttl

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	kuttlapi "github.com/kudobuilder/kuttl/pkg/apis/testharness/v1beta1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/reconform/reconform/harness/internal/base/proc"
	"github.com/reconform/reconform/harness/internal/sandbox"
)

// spec is what the child is told.
type spec struct {
	// Dir is the case's absolute path.
	Dir string
	// Suite gives the namespace, the timeout and the like.
	Suite     kuttlapi.TestSuite
	RunLabels labels.Set
	Vars      map[string]any
	// As is a user for kuttl to impersonate.
	As string
	// ApplyToken, if set, is one whose reads are not held. With it, objects are applied back to back and only checks wait.
	ApplyToken string
	// ReportsPauses makes the child say when kuttl begins to sleep.
	ReportsPauses bool
	// Reusable says that the case leaves nothing in the child: it runs no commands, and has no cleanup.
	Reusable bool
	// Env is the whole environment of the case. A string in JSON could not hold every value.
	Env [][]byte
}

// childOptions describes a run of the child.
type childOptions struct {
	spec spec
	host *sandbox.Host
	// scratch is the child's working directory.
	scratch string
	// env is added to the child's environment. It must have KUBECONFIG.
	env map[string]string
	// onLine is called with each line of kuttl's log.
	onLine func(line string)
	// The child waits while these run: once it has made the namespace, before each step, and before it cleans up.
	onSetUp   func() (goOn bool)
	onStep    func(step string)
	onCleanup func(result)
	// isOver is asked after each of those. It says that the rest of the case is to be left out.
	isOver func() bool
	// hurry is nil if kuttl is to take its time.
	hurry *hurry
}

// result is kuttl's verdict.
type result struct {
	passed bool
	// failed says that a step has failed.
	failed bool
	// step is the one that failed or was cut short. It is empty before the first step and in the cleanup.
	step string
	// checked says that the step got as far as its asserts.
	checked bool
	// errors are kuttl's own words.
	errors []string
	// log is the end of what the step logged.
	log []string
	// runs are those of the step's commands.
	runs []commandRun
	// afterwards is what followed the failure of a step: its collectors' output, and the errors of the cleanup.
	afterwards []string
}

// runChild runs the case until it or ctx ends. An error is no verdict: kuttl itself broke.
func runChild(ctx context.Context, o childOptions) (result, error) {
	specFile, err := o.writeSpec()
	if err != nil {
		return result{}, err
	}
	t := &transcript{options: &o, done: make(chan struct{})}
	idle := idleChildrenOf(o.host)
	c := idle.take(o.spec.Reusable)
	t.resume = func() bool {
		switch {
		case ctx.Err() != nil:
		case !o.isOver():
			c.answer("")
			return true
		case o.spec.Reusable:
			c.answer(endEarly)
		default:
			go c.kill() // It is stopped where it waits, since nothing that it does from there on counts.
		}
		return false
	}
	if o.hurry != nil {
		defer o.hurry.close()
		o.hurry.skip = c.skip
		t.onPause = func(line string) { o.hurry.paused(ctx, line) }
	}
	if err := c.begin(o.host.Workspace, specFile, t.read); err != nil {
		return result{}, err
	}
	spare := context.AfterFunc(ctx, c.kill)
	select {
	case <-t.done:
		if !t.race && spare() {
			t.passed = !o.isOver()
			idle.put(c)
			return t.result, nil
		}
		c.kill()
	case <-c.process.Done():
		spare()
	}
	state := c.wait()
	switch {
	case ctx.Err() != nil, o.isOver() && !t.race:
	case t.race || state.ExitCode() != 0 && (state.ExitCode() != 1 || t.errors == nil):
		return t.result, fmt.Errorf("kuttl broke down (%s):\n%s", state, strings.Join(c.log.Last(60), "\n"))
	default:
		t.passed = state.Success()
	}
	return t.result, nil
}

// Path is the PATH of commands: the user's ./bin, as in kuttl, then the usual one, then the control plane's kubectl.
func Path(userDir, assets string) string {
	return strings.Join([]string{filepath.Join(userDir, "bin"), os.Getenv("PATH"), assets}, string(os.PathListSeparator))
}

// writeSpec returns the path of the file that tells a child of the case.
func (o childOptions) writeSpec() (string, error) {
	userDir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	// kuttl expands $PWD in paths and commands, where it has to mean the user's directory.
	env := append(proc.Environ(&exec.Cmd{}), "PWD="+userDir, "PATH="+Path(userDir, o.host.Assets), o.host.Workspace.Marker())
	for name, value := range o.env {
		env = append(env, name+"="+value)
	}
	for _, variable := range env {
		o.spec.Env = append(o.spec.Env, []byte(variable))
	}
	encoded, err := json.Marshal(o.spec) //nolint:staticcheck // Suite.Config, which would not encode, is set only in the child.
	if err != nil {
		return "", err
	}
	specFile := filepath.Join(o.scratch, "spec.json")
	// kuttl overwrites its kubeconfig, and would create it readable by all.
	return specFile, errors.Join(os.WriteFile(specFile, encoded, 0o600), os.WriteFile(filepath.Join(o.scratch, "kubeconfig"), nil, 0o600))
}
