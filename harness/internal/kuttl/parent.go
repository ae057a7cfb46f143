package kuttl

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	kuttlapi "github.com/kudobuilder/kuttl/pkg/apis/testharness/v1beta1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/reconform/reconform/harness/internal/base/clock"
	"github.com/reconform/reconform/harness/internal/base/proc"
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
	// Untuned has the user's own values for the variables of tuning.
	Untuned map[string]string
}

// tuning suits Go's runtime to a child that does one thing at a time, on a small heap. As variables
// these already hold while its packages are initialised, which takes a quarter off its start.
var tuning = map[string]string{"GOMAXPROCS": "1", "GOGC": "400"}

// childOptions describes a run of the child.
type childOptions struct {
	spec      spec
	workspace *proc.Workspace
	// scratch is the child's working directory.
	scratch string
	// env is added to the child's environment. It must have KUBECONFIG.
	env map[string]string
	// assets is put last on the PATH, for kubectl.
	assets string
	// onLine is called with each line of kuttl's log.
	onLine func(line string)
	// The child waits while these run: once it has made the namespace, before each step, and before it cleans up.
	onSetUp   func() (goOn bool)
	onStep    func(step string)
	onCleanup func(result)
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
	cmd, err := o.command()
	if err != nil {
		return result{}, err
	}
	input, err := cmd.StdinPipe()
	if err != nil {
		return result{}, err
	}
	t := &transcript{options: &o, resume: func() bool {
		if ctx.Err() == nil {
			_, _ = io.WriteString(input, "\n") // The child may have been killed.
		}
		return ctx.Err() == nil
	}}
	own := new(clock.Clock).Local()
	if o.hurry != nil {
		defer o.hurry.close()
		// If kuttl's clock cannot be moved, it only sleeps as it would have.
		o.hurry.skip = func(d time.Duration) { _ = own.Jump(d) }
		t.onPause = func(line string) { o.hurry.paused(ctx, line) }
	}
	log := &proc.Log{OnLine: t.read}
	child, err := o.workspace.Start(cmd, log)
	if err != nil {
		return result{}, err
	}
	follower := own.Add("kuttl", child.PID())
	defer follower.Leave()
	follower.Greet()
	defer context.AfterFunc(ctx, child.Kill)()
	state := child.State()
	switch {
	case ctx.Err() != nil:
	case t.race || state.ExitCode() != 0 && (state.ExitCode() != 1 || t.errors == nil):
		return t.result, fmt.Errorf("kuttl broke down (%s):\n%s", state, strings.Join(log.Last(60), "\n"))
	default:
		t.passed = state.Success()
	}
	return t.result, nil
}

// Path is the PATH of commands: the user's ./bin, as in kuttl, then the usual one, then the control plane's kubectl.
func Path(userDir, assets string) string {
	return strings.Join([]string{filepath.Join(userDir, "bin"), os.Getenv("PATH"), assets}, string(os.PathListSeparator))
}

func (o childOptions) command() (*exec.Cmd, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	userDir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	o.spec.Untuned = map[string]string{}
	for name := range tuning {
		if value, set := os.LookupEnv(name); set {
			o.spec.Untuned[name] = value
		}
	}
	encoded, err := json.Marshal(o.spec) //nolint:staticcheck // Suite.Config, which would not encode, is set only in the child.
	if err != nil {
		return nil, err
	}
	specFile := filepath.Join(o.scratch, "spec.json")
	// kuttl overwrites this file, and would create it readable by all.
	for path, content := range map[string][]byte{specFile: encoded, filepath.Join(o.scratch, "kubeconfig"): nil} {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			return nil, err
		}
	}
	cmd := exec.Command(self)
	cmd.Dir = o.scratch
	// kuttl expands $PWD in paths and commands, where it has to mean the user's directory.
	cmd.Env = append(proc.Environ(cmd), Variable+"="+specFile, "PWD="+userDir, "PATH="+Path(userDir, o.assets))
	for _, variables := range []map[string]string{tuning, o.env} {
		for name, value := range variables {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	return cmd, nil
}
