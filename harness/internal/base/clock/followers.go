package clock

import (
	"cmp"
	"debug/buildinfo"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
)

// followers are the processes that live by a Clock. Its mu guards the fields, and the root's jumping guards the processes.
type followers struct {
	subjects map[*Follower]bool
	// servers are the control plane's programs.
	servers []server
	// heeded, if set, is true while programs that keep real time are at work.
	heeded func() bool
	// obstacle is the first reason that the clock has been found not to move.
	obstacle error
}

type server struct {
	*process
	// stamps says that it writes timestamps, so that its wall time must move.
	stamps bool
}

// Follower is a subject's process, with its descendants.
type Follower struct {
	clock *Clock
	name  string
	tree  tree
}

// Add makes the Go programs among a process and its descendants follow the clock, until Leave. They are not touched before they have to be.
func (c *Clock) Add(name string, pid int) *Follower {
	f := &Follower{clock: c, name: name, tree: tree{root: pid}}
	c.mu.Lock()
	defer c.mu.Unlock()
	insert(&c.subjects, f)
	return f
}

// Greet is called at a subject's first request, before the answer. By then its program is the one that runs,
// and it has not seen a timestamp yet.
func (f *Follower) Greet() {
	root := f.clock.root()
	root.jumping.Lock()
	defer root.jumping.Unlock()
	f.tree.isComplete = true
	if f.clock.Ahead() > 0 {
		f.attach()
	}
}

// Leave is called when the process has ended.
func (f *Follower) Leave() {
	root := f.clock.root()
	root.jumping.Lock()
	defer root.jumping.Unlock()
	f.tree.close()
	f.clock.mu.Lock()
	defer f.clock.mu.Unlock()
	delete(f.clock.subjects, f)
}

func (f *Follower) attach() {
	if err := f.tree.attach(f.clock.Skipped(), f.clock.Ahead()); err != nil {
		f.clock.Obstruct(fmt.Errorf("the clock of %s cannot be moved: %w", f.name, err))
	}
}

// AddServer has the clock wait until a program of the control plane is idle. If it stamps objects with the time,
// its wall time moves too. Its timers keep real time, so that its connections last.
func (c *Clock) AddServer(pid int, stamps bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.servers = append(c.servers, server{&process{pid: pid}, stamps})
}

// Heed keeps the clock from jumping while atWork returns true. It is for programs that keep real time.
func (c *Clock) Heed(atWork func() bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.heeded = atWork
}

func (c *Clock) heedsWork() bool {
	root := c.root()
	root.mu.Lock()
	atWork := root.heeded
	root.mu.Unlock()
	return atWork != nil && atWork()
}

// Release closes what the clock has opened of the control plane's programs.
func (c *Clock) Release() {
	c.jumping.Lock()
	defer c.jumping.Unlock()
	for _, s := range c.allServers() {
		s.close()
	}
	c.Obstruct(errors.New("the control plane has been stopped"))
}

// Obstruct keeps the clock from jumping, for good.
func (c *Clock) Obstruct(reason error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.obstacle = cmp.Or(c.obstacle, reason)
}

// Obstacle says why the clock cannot jump, as far as is known, or is nil.
func (c *Clock) Obstacle() error {
	obstacle := errUnsupported
	for _, member := range append(c.family(), c.root()) {
		member.mu.Lock()
		obstacle = cmp.Or(obstacle, member.obstacle)
		if member == c.parent && len(member.subjects) > 0 {
			obstacle = cmp.Or(obstacle, errShared)
		}
		member.mu.Unlock()
	}
	return obstacle
}

var errShared = errors.New("the clock of a controller cannot be moved for one of the cases that share it")

// Probe is Obstacle, after the clock has been given to each follower that has sent a request.
func (c *Clock) Probe() error {
	root := c.root()
	root.jumping.Lock()
	defer root.jumping.Unlock()
	if c.Obstacle() == nil {
		c.attach()
	}
	return c.Obstacle()
}

// attach gives the clock to those that lack it. The caller holds jumping.
func (c *Clock) attach() {
	for _, f := range c.allSubjects() {
		f.attach()
	}
	for _, s := range c.allServers() {
		if s.stamps && s.program == nil {
			if err := s.attach(0); err != nil {
				c.Obstruct(fmt.Errorf("the clock of the apiserver cannot be moved: %w", err))
			}
		}
	}
}

// publish tells the programs the time. The caller holds jumping.
func (c *Clock) publish() {
	ahead := c.Ahead()
	for _, s := range c.allServers() {
		if s.program != nil {
			s.program.set(0, ahead)
		}
	}
	for _, f := range c.allSubjects() {
		for _, p := range f.tree.moved() {
			p.program.set(f.clock.Skipped(), ahead)
			p.wake()
		}
	}
}

func (c *Clock) allServers() []server {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.servers
}

func (c *Clock) allSubjects() (all []*Follower) {
	for _, member := range c.family() {
		member.mu.Lock()
		all = slices.AppendSeq(all, maps.Keys(member.subjects))
		member.mu.Unlock()
	}
	return all
}

// programs lists the subjects' processes whose timers move.
func (c *Clock) programs() (all []*process) {
	for _, f := range c.allSubjects() {
		all = append(all, f.tree.moved()...)
	}
	return all
}

// isIdle reports whether nothing can happen until time passes. The caller holds jumping.
//
// Whatever is on its way from one process to another has woken a thread. So if all threads sleep, and no process has used
// the processor between the first look and the last, nothing is on its way.
func (c *Clock) isIdle() bool {
	calmSince, isCalm := c.calmSince()
	if !isCalm || c.heedsWork() {
		return false
	}
	var watched []*process
	subjects := c.allSubjects()
	for _, f := range subjects {
		watched = append(watched, f.tree.processes()...)
	}
	var servers []*process
	isExact := time.Since(calmSince) < c.calm()
	for _, s := range c.root().allServers() {
		if isExact {
			servers = append(servers, s.process)
		}
	}
	watched = append(watched, servers...)

	before := processorTime(watched)
	if isExact && (!isHarnessIdle() || slices.ContainsFunc(servers, (*process).isAwake)) {
		return false
	}
	if slices.ContainsFunc(subjects, func(f *Follower) bool { return !f.tree.isIdle() }) {
		return false
	}
	stillSince, isCalm := c.calmSince()
	return isCalm && stillSince.Equal(calmSince) && processorTime(watched) == before
}

func (c *Clock) calm() time.Duration {
	if c.parent != nil {
		return localCalm
	}
	return planeCalm
}

func processorTime(all []*process) (sum time.Duration) {
	for _, p := range all {
		sum += p.processorTime()
	}
	return sum
}

// MayMove reports whether the clock of a program that has not been started is likely to move.
func MayMove(program string) bool {
	_, err := buildinfo.ReadFile(program)
	return errUnsupported == nil && err == nil
}
