package kubelet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/reconform/reconform/harness/internal/base/clock"
	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/base/netns"
)

// The reasons for which a container waits, in the kubelet's words.
const (
	reasonCreating     = "ContainerCreating"
	reasonCannotCreate = "CreateContainerError"
	reasonLacksConfig  = "CreateContainerConfigError"
	reasonCrashLoop    = "CrashLoopBackOff"
)

// The pause before a restart doubles, on the cluster's clock. The first restart is at once.
const firstBackOff, lastBackOff = time.Second, 5 * time.Minute

// container is an operand, across its restarts.
type container struct {
	*corev1.Container
	w       *worker
	operand *Operand
	isInit  bool
	// passed is closed when the containers after an init container may start.
	passed chan struct{}
	pass   func()

	// The worker's mu guards these.
	status corev1.ContainerStatus
	// current is the latest start, and previous the one before. Either may be nil.
	current, previous *instance
	// started ends the work of a start.
	started func()
	// unready is why the latest probe has failed.
	unready error
}

// instance is one start of a container.
type instance struct {
	process netns.Process
	// command is the main process's, from which others take their variables and their folder.
	command netns.Command
	log     *containerLog
}

func newContainer(w *worker, spec *corev1.Container, operand *Operand, isInit bool) *container {
	c := &container{Container: spec, w: w, operand: operand, isInit: isInit, passed: make(chan struct{}), started: func() {}}
	c.pass = sync.OnceFunc(func() { close(c.passed) })
	c.status = corev1.ContainerStatus{Name: c.Name, Image: c.Image, Started: new(false)}
	c.status.State.Waiting = &corev1.ContainerStateWaiting{Reason: reasonCreating}
	return c
}

func (c *container) String() string { return fmt.Sprintf("container %s of Pod %s", c.Name, c.w.name) }

// latest is nil before the first start.
func (c *container) latest() *instance {
	c.w.mu.Lock()
	defer c.w.mu.Unlock()
	return c.current
}

// update changes the status, and has it written.
func (c *container) update(change func(*corev1.ContainerStatus)) {
	c.w.mu.Lock()
	before := c.status.DeepCopy()
	change(&c.status)
	isNew := !equality.Semantic.DeepEqual(before, &c.status)
	if isNew {
		c.w.stirred = time.Now()
	}
	c.w.mu.Unlock()
	if isNew {
		c.w.changed()
	}
}

func (c *container) wait(reason, message string) {
	c.update(func(s *corev1.ContainerStatus) {
		s.State = corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}}
	})
}

// beginStart counts the container as being at work until endStart, which is called when it is ready or has ended.
func (c *container) beginStart() {
	next := c.w.beginWork(limits.Time.OperandStart)
	c.w.mu.Lock()
	previous := c.started
	c.started = next
	c.w.mu.Unlock()
	previous()
}

func (c *container) endStart() {
	c.w.mu.Lock()
	done := c.started
	c.w.mu.Unlock()
	done()
}

func (c *container) now() metav1.Time {
	return metav1.NewTime(clock.Wall{Clock: c.w.node.Clock}.Now()).Rfc3339Copy()
}

func (c *container) isSidecar() bool {
	return c.isInit && ptr.Deref(c.RestartPolicy, "") == corev1.ContainerRestartPolicyAlways
}

func (c *container) restartsAfter(code int) bool {
	policy := c.w.currentPod().Spec.RestartPolicy
	return c.w.wanted.Err() == nil &&
		(c.isSidecar() || policy == corev1.RestartPolicyAlways && !c.isInit || policy != corev1.RestartPolicyNever && code != 0)
}

// run starts the container until it has ended for good, or the Pod is to stop.
func (c *container) run() {
	defer c.endStart()
	w := c.w
	for backOff := time.Duration(0); w.wanted.Err() == nil; c.beginStart() {
		w.mu.Lock()
		refreshed := w.refreshed
		w.mu.Unlock()
		in, err := c.start()
		w.node.noteStart(c, err)
		if err != nil {
			reason := reasonCannotCreate
			if _, lacksConfig := errors.AsType[configError](err); lacksConfig {
				reason = reasonLacksConfig
			}
			c.wait(reason, err.Error())
			c.endStart()
			await(w.wanted, refreshed)
			continue
		}
		began := c.now()
		code := c.supervise(in)
		restarts := c.restartsAfter(code)
		c.noteExit(code, began, restarts, backOff)
		if !restarts {
			return
		}
		if c.now().Sub(began.Time) > 2*lastBackOff {
			backOff = 0
		}
		if backOff > 0 {
			w.node.warnOnce(c.Name+c.Image, fmt.Sprintf("%s %s", c, c.failure()))
			c.endStart()
		}
		w.node.Clock.Sleep(w.wanted, w.node.Clock.Now().Add(backOff), nil)
		backOff = min(max(2*backOff, firstBackOff), lastBackOff)
	}
}

func (c *container) noteExit(code int, began metav1.Time, restarts bool, backOff time.Duration) {
	exit := corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: int32(code), Reason: "Error", StartedAt: began, FinishedAt: c.now()}}
	if code == 0 {
		exit.Terminated.Reason = "Completed"
	}
	hasPassed := c.isInit && !c.isSidecar() && code == 0
	c.update(func(s *corev1.ContainerStatus) {
		s.State, s.Started, s.Ready = exit, new(false), hasPassed
		if restarts {
			message := fmt.Sprintf("back-off %s restarting failed container=%s", backOff, c.Name)
			s.LastTerminationState, s.State = exit, corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reasonCrashLoop, Message: message}}
		}
	})
	if hasPassed {
		c.pass()
	}
}

// configError means that an object is missing which the container needs.
type configError struct{ error }

func (c *container) start() (*instance, error) {
	w, d := c.w, c.w.data()
	env, err := d.environment(w.alive, c.Container, nil)
	if _, volumesErr := w.writeVolumes(c.Container); cmp.Or(err, volumesErr) != nil {
		return nil, configError{cmp.Or(err, volumesErr)}
	}
	mounts, err := d.mounts(w.alive, c.Container, env, filepath.Join(w.dir, "containers", c.Name))
	if err != nil {
		return nil, err
	}
	program, name, err := c.operand.program(c.Container, env, w.node.Home)
	if err != nil {
		return nil, err
	}
	image := ptr.Deref(c.operand.Own, Container{})
	in := &instance{log: newContainerLog(), command: netns.Command{
		Container: c.Name, Files: new(d.files(c.Container, append(image.withFiles(mounts), program.mounts...))),
		Program: program.inside, Args: program.commandLine(name), Dir: cmp.Or(c.WorkingDir, image.WorkDir),
		Env: runtimeVariables(d.pod, program.path).with(image.imageVariables()).with(env).entries(),
	}}
	in.process, err = c.spawn(in.command, streams{out: in.log, errs: in.log}, in.log.end)
	return in, err
}

// supervise probes a process that has been started, stops it when it must, and returns its exit code.
func (c *container) supervise(in *instance) int {
	c.update(func(s *corev1.ContainerStatus) {
		if c.current != nil {
			s.RestartCount++
		}
		c.previous, c.current, c.unready = c.current, in, nil
		s.State = corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: c.now()}}
	})
	running, exited := context.WithCancel(c.w.alive)
	healthy, condemn := context.WithCancel(c.w.wanted)
	var watching sync.WaitGroup
	watching.Go(func() { c.watch(healthy, condemn) })
	watching.Go(func() {
		<-healthy.Done()
		c.terminate(running, in)
	})
	code := in.process.Wait()
	exited()
	condemn()
	watching.Wait()
	return code
}

// terminate ends a process as the kubelet does. running ends when the process has, or when it is to be killed at once.
func (c *container) terminate(running context.Context, in *instance) {
	defer in.process.Signal(syscall.SIGKILL)
	if running.Err() != nil {
		return
	}
	grace := c.w.grace()
	defer c.w.beginWork(grace)()
	ctx, cancel := context.WithTimeout(running, grace)
	defer cancel()
	if c.Lifecycle != nil {
		_ = c.runHook(ctx, c.Lifecycle.PreStop) // It is stopped whatever comes of that.
	}
	in.process.Signal(syscall.SIGTERM)
	<-ctx.Done()
}

// failure completes a sentence that begins with the container, if something is wrong with it.
func (c *container) failure() string {
	c.w.mu.Lock()
	defer c.w.mu.Unlock()
	s := c.status
	switch exit := cmp.Or(s.State.Terminated, s.LastTerminationState.Terminated); {
	case s.Ready || isOver(c.w.pod):
		return ""
	case s.State.Waiting != nil && s.State.Waiting.Reason != reasonCrashLoop && s.State.Waiting.Message != "":
		return "cannot start: " + s.State.Waiting.Message
	case exit != nil && exit.ExitCode != 0:
		ended := c.current
		if s.State.Running != nil {
			ended = c.previous
		}
		return fmt.Sprintf("exits with %d: %s", exit.ExitCode, ended.log.cause())
	case s.State.Waiting != nil && s.State.Waiting.Reason == reasonCrashLoop:
		return "keeps exiting with 0"
	case c.unready != nil:
		return "is not ready: " + c.unready.Error()
	}
	return ""
}
