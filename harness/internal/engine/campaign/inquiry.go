package campaign

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/engine/replay"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/reports"
)

// inquiry decides what comes of the replays of one scenario, on one control plane.
type inquiry struct {
	trial  *trial
	runner *runner.Runner
	tally  *tally
	// stepAside lets another chain start, for this one will now mostly wait.
	stepAside func()
}

// run runs replays with their confirmations, and returns those that it did not get to.
func (q inquiry) run(ctx context.Context, chain replay.Chain, goOn func() bool) (left replay.Chain) {
	reserved, release, err := q.runner.Reserve(ctx)
	if err != nil {
		q.tally.fail(chain[0], err)
		return chain
	}
	defer release()
	for q.runner = reserved; len(chain) > 0 && goOn(); {
		chain = q.try(ctx, chain)
	}
	return chain
}

// try gives a chain one run, and returns the replays that have not had their turn in it.
func (q inquiry) try(ctx context.Context, chain replay.Chain) (left replay.Chain) {
	v, err := q.firstRun(ctx, chain)
	if err == nil && v.failure != nil {
		err = q.pursue(ctx, v)
	}
	if err != nil {
		q.tally.fail(v.id, err)
	}
	struck := func(id replay.ID) bool {
		return slices.ContainsFunc(v.strikes, func(s strike) bool { return s.id == id })
	}
	for i, id := range chain {
		if i == 0 || struck(id) {
			q.tally.add(id, struck(id) || v.failure != nil)
		} else {
			left = append(left, id)
		}
	}
	return left
}

func (q inquiry) firstRun(ctx context.Context, chain replay.Chain) (verdict, error) {
	return q.trial.replay(ctx, q.runner, attempt{
		chain: chain, short: q.tally.short.HasAll(chain...), known: q.tally.isConfirmed,
		wait: patience{heal: limits.Time.Patience, recover: limits.Time.Recovery},
	})
}

// pursue finds the fault that a failure comes of. The state was right before the last one, so that is tried first.
// An earlier one may have left its harm in the subject's memory. A failure that none of them repeats alone stays unconfirmed.
func (q inquiry) pursue(ctx context.Context, failed verdict) error {
	explained, err := q.confirm(ctx, failed)
	var sentences []string
	for _, s := range failed.strikes {
		if sentences = append(sentences, s.sentence); explained || err != nil || s.id == failed.id {
			continue
		}
		var alone verdict
		if alone, err = q.trial.replay(ctx, q.runner, q.patiently(s.id, failed)); alone.failure != nil {
			explained = true
			q.report(alone, alone.fault != "", alone.causes())
		}
	}
	if !explained {
		failed.fault = strings.Join(sentences, " ")
		q.report(failed, false, failed.causes())
	}
	return err
}

// confirm runs a failed replay again, unless its cause is confirmed already. It is explained if it fails again, or was only slow.
func (q inquiry) confirm(ctx context.Context, first verdict) (explained bool, _ error) {
	if q.tally.isConfirmed(first.causes()) {
		q.report(first, false, first.causes())
		return true, nil
	}
	q.stepAside()
	second, err := q.trial.replay(ctx, q.runner, q.patiently(first.id, first))
	if second.failure != nil && second.fault != "" && first.fault != "" {
		q.report(second, true, append(second.causes(), first.causes()...))
		return true, err
	}
	return err == nil && second.failure == nil && second.slow, err
}

// patiently is a replay alone and whole. A subject that backs off gets as long as the scenario's own asserts would give it. No wait undoes a deletion, though.
func (q inquiry) patiently(id replay.ID, first verdict) attempt {
	timeout := q.trial.job.Timeout
	wait := patience{heal: limits.Time.Patience, recover: max(timeout, limits.Time.Recovery)}
	if first.difference == nil || !first.difference.Lasts() {
		wait.heal = max(timeout, wait.heal)
	}
	return attempt{chain: replay.Chain{id}, wait: wait, known: q.tally.isConfirmed}
}

func (q inquiry) report(v verdict, confirmed bool, causes []cause) {
	f := q.tally.finding(q.trial, v.id, cmp.Or(v.fault, "The scenario failed before the fault's moment came."), v.failure)
	f.Confirmed, f.Level = confirmed, reports.Unproven
	if confirmed {
		f.Level = reports.Bug
	}
	q.tally.found(f, causes)
}
