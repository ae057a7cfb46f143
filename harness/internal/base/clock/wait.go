package clock

import (
	"context"
	"slices"
	"time"
)

const (
	// firstPause is the real time before the first look after a jump. Later pauses double, up to longestPause.
	firstPause, longestPause = 250 * time.Microsecond, 2 * time.Millisecond
	// planeCalm and localCalm are the real silences that count as idleness while the apiserver or the harness is busy with other work.
	// Around a local clock that is the usual state.
	planeCalm, localCalm = 250 * time.Millisecond, 20 * time.Millisecond
	// leastLocalWait is the shortest that a local clock skips. It needs a silence before the jump and another after it.
	leastLocalWait = 3 * localCalm
	// leastNotice is how far ahead a timer must be set to be an appointment. A schedule's finest step is a minute.
	leastNotice = 15 * time.Second
	// appointmentsPerTimer is how often in a row a periodic timer is an appointment.
	appointmentsPerTimer = 4
)

// Stretch is a length of time that is to pass, in one wait or in several.
type Stretch struct {
	End time.Time
	// Since is when something of interest last happened. A jump goes to the followers' next timer, or by half of the time since then
	// if that is more. Leader locks and queues tick every second or two, so a day would otherwise take a hundred thousand jumps.
	Since time.Time
	// Punctual makes jumps stop at each timer that was set far ahead, as a schedule may not act if it is woken late.
	Punctual bool

	appointments []time.Time
	// searched is what the clock had skipped at the latest search for them.
	searched time.Duration
}

// Wait returns true at a deadline, or false if wake is closed or ctx ends before that.
func (c *Clock) Wait(ctx context.Context, deadline time.Time, wake <-chan struct{}) bool {
	return c.Cross(ctx, &Stretch{End: deadline, Since: c.Now()}, wake)
}

// Cross is Wait for the end of a Stretch. A clock that skips also waits a moment for everything to be idle there,
// since silence alone shows nothing on a loaded machine.
func (c *Clock) Cross(ctx context.Context, s *Stretch, wake <-chan struct{}) bool {
	if !c.Skips() || c.parent != nil && s.End.Sub(c.Now()) < leastLocalWait {
		return c.Sleep(ctx, s.End, wake)
	}
	defer c.announce(&s.End)()
	for pause := longestPause / 2; c.Now().Before(s.End.Add(2 * c.calm())); pause = min(2*pause, longestPause) {
		c.pause(pause)
		select {
		case <-wake:
			return false
		case <-ctx.Done():
			return false
		default:
		}
		switch c.step(s, wake) {
		case arrived:
			return true
		case moved, searched:
			pause = firstPause / 2
		case stuck:
			return c.Sleep(ctx, s.End, wake)
		}
	}
	return true
}

// pause waits between two looks. Many local clocks wait at once, and frequent looks would take the cores from their followers.
func (c *Clock) pause(d time.Duration) {
	if c.parent != nil {
		d = localCalm / 2
	}
	// A goroutine that dozes keeps its place in the runtime from the taps, so it does that only if the next look may succeed.
	if _, isCalm := c.calmSince(); isCalm {
		doze(d)
	} else {
		time.Sleep(d)
	}
}

// Sleep is Wait without jumps of its own. Another wait's jumps count.
func (c *Clock) Sleep(ctx context.Context, deadline time.Time, wake <-chan struct{}) bool {
	due := make(chan struct{})
	defer c.AfterFunc(deadline.Sub(c.Now()), func() { close(due) })()
	select {
	case <-due:
		return true
	case <-wake:
	case <-ctx.Done():
	}
	return false
}

// announce keeps the jumps of other waits from passing a deadline.
func (c *Clock) announce(deadline *time.Time) (withdraw func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	insert(&c.deadlines, deadline)
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.deadlines, deadline)
	}
}

type outcome int

const (
	stayed outcome = iota
	moved
	searched
	arrived
	stuck
)

// step jumps once, if everything is idle.
func (c *Clock) step(s *Stretch, wake <-chan struct{}) outcome {
	root := c.root()
	root.jumping.Lock()
	defer root.jumping.Unlock()
	if !c.isIdle() {
		return stayed
	}
	select {
	case <-wake:
		return stayed
	default:
	}
	now := c.Now()
	if !now.Before(s.End) {
		return arrived
	}
	c.attach()
	switch {
	case !c.Skips():
		return stuck
	case slices.ContainsFunc(c.allSubjects(), func(f *Follower) bool { return f.tree.runsForeignProgram() }):
		return stayed
	}
	stride := min(max(c.nextTimer(), now.Sub(s.Since)/2, time.Millisecond), s.End.Sub(now))
	if s.Punctual && stride > leastNotice {
		if s.searched != c.Skipped() {
			c.findAppointments(s, now)
			return searched // That has taken a while, so it must look again.
		}
		stride = min(2*stride, s.nextAppointment(now))
	}
	if stride = min(stride, c.nextDeadline()); stride <= 0 {
		return stayed
	}
	c.jump(stride)
	return moved
}

const never = time.Duration(1<<63 - 1)

// nextTimer is the time until the first of the clock's own timers, or of a follower's.
func (c *Clock) nextTimer() time.Duration {
	left := append(c.timersLeft(), never)
	for _, p := range c.programs() {
		left = append(left, p.nextTimer())
	}
	return slices.Min(left)
}

func (c *Clock) nextDeadline() time.Duration {
	next := never
	for _, member := range c.family() {
		now := member.Now()
		member.mu.Lock()
		for deadline := range member.deadlines {
			next = min(next, deadline.Sub(now))
		}
		member.mu.Unlock()
	}
	return next
}

// findAppointments adds the timers that have been set far ahead to a Stretch's appointments.
func (c *Clock) findAppointments(s *Stretch, now time.Time) {
	s.searched = c.Skipped()
	notice := max(leastNotice, now.Sub(s.Since)/appointmentsPerTimer)
	left := c.timersLeft()
	for _, p := range c.programs() {
		left = append(left, p.timers(notice, s.End.Sub(now))...)
	}
	for _, d := range left {
		if d >= notice {
			s.appointments = append(s.appointments, now.Add(d+time.Second))
		}
	}
	slices.SortFunc(s.appointments, time.Time.Compare)
	// Each search finds a timer again, a moment off.
	s.appointments = slices.CompactFunc(s.appointments, func(a, b time.Time) bool { return a.Sub(b).Abs() < time.Second/2 })
}

func (s *Stretch) nextAppointment(now time.Time) time.Duration {
	s.appointments = slices.DeleteFunc(s.appointments, func(t time.Time) bool { return !t.After(now) })
	if len(s.appointments) == 0 {
		return never
	}
	return s.appointments[0].Sub(now)
}
