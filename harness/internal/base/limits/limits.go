// Package limits holds the times that decide when the harness looks, and when it gives up.
package limits

import "time"

// Times are the periods and time limits of a run. A period is a length of silence; a limit bounds a wait.
type Times struct {
	// Quiet is how long a subject must be silent before a driver's reads go on, unless its subject file says otherwise.
	Quiet time.Duration
	// Hold, plus four quiet periods, is the longest that a driver's reads wait after one of its writes.
	// It equals the second that kuttl would sleep after a check that came too early.
	Hold time.Duration
	// Request is how long a request that has not been answered counts as activity.
	Request time.Duration
	// Delivery is how long the gate waits for a write to reach a subject's watch.
	Delivery time.Duration
	// Step is the time for a step's asserts, unless a flag or a subject file says otherwise.
	Step time.Duration
	// Unchecked is the silence that ends a case whose last writes no assert has waited for.
	Unchecked time.Duration

	// StartHold is how long the gate waits for a subject that a scenario starts.
	StartHold time.Duration
	// Ready is how long a subject may take to become ready, and to watch again after a crash.
	Ready time.Duration
	// Sync is the silence that ends a start. controller-runtime looks at its caches every 100 ms.
	Sync time.Duration
	// SyncLimit bounds the wait for that silence.
	SyncLimit time.Duration
	// IdleCommand is how long the first case waits for a background command that sleeps and has not called the apiserver.
	IdleCommand time.Duration
	// BusyCommand is the same for one that computes, as "go run" does.
	BusyCommand time.Duration
	// FirstWatch is the time allowed from a background command's first request to its first watch.
	FirstWatch time.Duration
	// StopGrace is the time between SIGTERM and SIGKILL.
	StopGrace time.Duration

	// Settled is the silence after which a state is read.
	Settled time.Duration
	// SettleLimit is the time after which a subject counts as never going quiet.
	SettleLimit time.Duration
	// Look is how long a wait that may give up goes on before it looks at what keeps the subject busy.
	Look time.Duration
	// HotLoop is how long a subject that is still rewriting an object is watched before it is warned of.
	HotLoop time.Duration
	// Patience is how long a replay waits for a state that differs to heal. Its confirmation waits for a whole step's timeout.
	Patience time.Duration
	// Recovery is how long a scenario waits for the subject to return to what a fault undid.
	Recovery time.Duration
	// WatchGap is the pause in a scenario's writes that shows it to be waiting for the subject, and ends a gap in a watch.
	WatchGap time.Duration
	// StaleView is the silence after which a subject has done all that it will with an old list. StaleLimit bounds the wait for it.
	StaleView, StaleLimit time.Duration

	// SurveyQuiet is the silence that ends the first creation of a sample, from which `reconform check` learns the operator's pace.
	SurveyQuiet time.Duration
	// ExploreQuiet is the least silence that ends a step of a generated history, and ConfirmQuiet the same in a confirmation.
	ExploreQuiet, ConfirmQuiet time.Duration
	// ThrottledQuiet outlasts the 200 ms between the requests of a client at client-go's default rate limit.
	ThrottledQuiet time.Duration
	// ConfirmPatience is how long a confirmation waits for the operator to put things right. It outlasts the common timer of ten seconds.
	ConfirmPatience time.Duration
	// Overtime is how long confirmations may go on after the budget, beside their longest wait.
	Overtime time.Duration

	// Horizon is how long an operator whose clock can be moved gets to put things right. controller-runtime's resync,
	// which repairs almost anything, comes after nine to eleven hours.
	Horizon time.Duration
	// OldAge is the age past which an operator is restarted between two runs, so that no run gets to that resync.
	OldAge time.Duration
	// Life is how long a settled instance is left to live.
	Life time.Duration
	// LongestAdvance bounds how far the wall time may get ahead. The apiserver's certificate for its own requests lasts 14 months.
	LongestAdvance time.Duration
	// Restless is the real time after which an advance gives up on a subject that is never idle.
	Restless time.Duration

	// OperandStart is how long an operand that has been started and is not ready counts as being at work.
	OperandStart time.Duration
	// OperandAnswer is how long it does so while the operator has had no answer from it, or while it computes after a call.
	OperandAnswer time.Duration
	// OperandReaction is the same after a change to its volumes, and after a start whose end nothing shows.
	OperandReaction time.Duration
	// OperandTurn is the real time that operands get at a stretch in a long wait. It outlasts the five seconds before a Redis replica is synced.
	OperandTurn time.Duration
	// Requeue is within how long most operators look at their operands again.
	Requeue time.Duration

	// Explain bounds the comparison that explains a failed step.
	Explain time.Duration
	// Finalize is how long a subject gets to remove its finalizers before a sandbox is emptied by force.
	Finalize time.Duration
	// Tidy bounds the emptying of a sandbox.
	Tidy time.Duration
	// CRD is how long the apiserver may take to serve a new kind.
	CRD time.Duration
	// Binding is how long real kcp may take to bind a new kind, which is at least five seconds. Each step on real kcp gets this much more.
	Binding time.Duration
}

// Time has the values in force.
var Time = Times{
	Quiet:     40 * time.Millisecond,
	Hold:      time.Second,
	Request:   30 * time.Second,
	Delivery:  300 * time.Millisecond,
	Step:      15 * time.Second,
	Unchecked: 500 * time.Millisecond,

	StartHold:   3 * time.Second,
	Ready:       30 * time.Second,
	Sync:        250 * time.Millisecond,
	SyncLimit:   10 * time.Second,
	IdleCommand: 5 * time.Second,
	BusyCommand: 3 * time.Minute,
	FirstWatch:  2 * time.Second,
	StopGrace:   3 * time.Second,

	Settled:     120 * time.Millisecond,
	SettleLimit: 15 * time.Second,
	Look:        700 * time.Millisecond,
	HotLoop:     2 * time.Second,
	Patience:    2 * time.Second,
	Recovery:    4 * time.Second,
	WatchGap:    400 * time.Millisecond,
	StaleView:   2500 * time.Millisecond,
	StaleLimit:  10 * time.Second,

	SurveyQuiet:     1500 * time.Millisecond,
	ExploreQuiet:    100 * time.Millisecond,
	ThrottledQuiet:  260 * time.Millisecond,
	ConfirmQuiet:    500 * time.Millisecond,
	ConfirmPatience: 12 * time.Second,
	Overtime:        45 * time.Second,

	Horizon:        time.Hour,
	OldAge:         4 * time.Hour,
	Life:           30 * 24 * time.Hour,
	LongestAdvance: 400 * 24 * time.Hour,
	Restless:       30 * time.Second,

	OperandStart:    12 * time.Second,
	OperandAnswer:   5 * time.Second,
	OperandReaction: 500 * time.Millisecond,
	OperandTurn:     7 * time.Second,
	Requeue:         70 * time.Second,

	Explain:  20 * time.Second,
	Finalize: 3 * time.Second,
	Tidy:     30 * time.Second,
	CRD:      time.Minute,
	Binding:  25 * time.Second,
}
