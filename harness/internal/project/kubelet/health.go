package kubelet

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/reconform/reconform/harness/internal/base/limits"
)

// firstProbe is the first pause between the probes of a container that is on its way up. Later ones grow to the probe's own period.
const firstProbe = 20 * time.Millisecond

// watch takes a running container through its hook and its probes, until ctx ends. It calls condemn if the container is to be restarted.
func (c *container) watch(ctx context.Context, condemn func()) {
	if c.isInit && !c.isSidecar() {
		return
	}
	if c.Lifecycle != nil && c.runHook(ctx, c.Lifecycle.PostStart) != nil || !c.awaitStartup(ctx) {
		condemn()
		return
	}
	c.update(func(s *corev1.ContainerStatus) { s.Started = new(true) })
	c.pass()
	var probing sync.WaitGroup
	defer probing.Wait()
	probing.Go(func() { c.followReadiness(ctx) })
	if c.LivenessProbe != nil {
		c.awaitDeath(ctx, c.LivenessProbe)
		condemn()
	}
}

func seconds(n int32) time.Duration { return time.Duration(n) * time.Second }

// pause waits for some real time, and reports whether ctx has lasted.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

func longer(d time.Duration, probe *corev1.Probe) time.Duration {
	return min(d+d/4, seconds(probe.PeriodSeconds))
}

// awaitStartup reports whether the startup probe passes within the real time that its settings allow.
func (c *container) awaitStartup(ctx context.Context) bool {
	probe := c.StartupProbe
	if probe == nil {
		return true
	}
	deadline := time.Now().Add(seconds(probe.InitialDelaySeconds + probe.PeriodSeconds*probe.FailureThreshold))
	for d := firstProbe; c.probe(ctx, probe) != nil; d = longer(d, probe) {
		if time.Now().After(deadline) || !pause(ctx, d) {
			return false
		}
	}
	return true
}

// awaitDeath returns when the liveness probe has failed often enough, or ctx has ended. It keeps real time, as the container does.
func (c *container) awaitDeath(ctx context.Context, probe *corev1.Probe) {
	// A kubelet's first probe comes at any moment of the first period.
	failures := int32(0)
	for d := seconds(max(probe.InitialDelaySeconds, probe.PeriodSeconds)); failures < probe.FailureThreshold && pause(ctx, d); d = seconds(probe.PeriodSeconds) {
		failures++
		if c.probe(ctx, probe) == nil {
			failures = 0
		}
	}
}

// followReadiness probes quickly while the container is not ready, and otherwise at the probe's period on the cluster's clock.
func (c *container) followReadiness(ctx context.Context) {
	probe := c.ReadinessProbe
	if probe == nil {
		c.update(func(s *corev1.ContainerStatus) { s.Ready = true })
		c.awaitListening(ctx)
		c.endStart()
		return
	}
	clock := c.w.node.Clock
	isReady, against := false, int32(0)
	for d := firstProbe; ctx.Err() == nil; {
		probed := c.w.beginWork(seconds(probe.TimeoutSeconds))
		passes := c.probe(ctx, probe) == nil
		if against++; passes == isReady || ctx.Err() != nil {
			against = 0
		}
		if passes && against >= probe.SuccessThreshold || !passes && against >= probe.FailureThreshold {
			isReady, against, d = passes, 0, firstProbe
			c.setReady(isReady)
		}
		probed()
		if d = longer(d, probe); isReady {
			d = seconds(probe.PeriodSeconds)
		}
		clock.Sleep(ctx, clock.Now().Add(d), nil)
	}
}

// setReady counts a container that is no longer ready as being at work, since it may well be on its way back.
func (c *container) setReady(isReady bool) {
	c.update(func(s *corev1.ContainerStatus) { s.Ready = isReady })
	if isReady {
		c.endStart()
	} else {
		c.beginStart()
	}
}

// awaitListening tells when a container with no readiness probe has started: it listens on a port that it declares or, with none, a moment has passed.
func (c *container) awaitListening(ctx context.Context) {
	ports := slices.DeleteFunc(slices.Clone(c.Ports), func(p corev1.ContainerPort) bool { return p.Protocol != corev1.ProtocolTCP })
	if len(ports) == 0 {
		pause(ctx, limits.Time.OperandReaction)
		return
	}
	ctx, cancel := context.WithTimeout(ctx, limits.Time.OperandStart)
	defer cancel()
	listens := func(p corev1.ContainerPort) bool {
		return probeNetwork(ctx, corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(p.ContainerPort)}}, c.w.Dial) == nil
	}
	for !slices.ContainsFunc(ports, listens) && pause(ctx, firstProbe) {
	}
}

func (c *container) probe(ctx context.Context, probe *corev1.Probe) error {
	// Many Pods share few cores here, and a probe that is only kept waiting has not failed.
	ctx, cancel := context.WithTimeout(ctx, max(seconds(probe.TimeoutSeconds), limits.Time.OperandAnswer))
	defer cancel()
	err := c.act(ctx, probe.ProbeHandler)
	c.w.mu.Lock()
	defer c.w.mu.Unlock()
	c.unready = err
	return err
}

func (c *container) runHook(ctx context.Context, hook *corev1.LifecycleHandler) error {
	if hook == nil {
		return nil
	}
	if hook.Sleep != nil {
		pause(ctx, time.Duration(hook.Sleep.Seconds)*time.Second)
	}
	return c.act(ctx, corev1.ProbeHandler{Exec: hook.Exec, HTTPGet: hook.HTTPGet})
}

// act carries out a probe or a hook.
func (c *container) act(ctx context.Context, action corev1.ProbeHandler) error {
	if action.Exec == nil {
		return probeNetwork(ctx, action, c.w.Dial)
	}
	// The kubelet expands only the variables that have a plain value.
	plain := variables{}
	for _, v := range c.Env {
		plain[v.Name] = v.Value
	}
	output := newContainerLog()
	code, err := c.exec(ctx, plain.expandAll(action.Exec.Command), streams{out: output, errs: output})
	if err == nil && code != 0 {
		output.end()
		err = fmt.Errorf("%s exits with %d: %s", action.Exec.Command[0], code, output.cause())
	}
	return err
}
