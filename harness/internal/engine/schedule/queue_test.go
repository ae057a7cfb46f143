package schedule

import (
	"context"
	"testing"
)

func TestTheQueueGoesByRankAndTakesMore(t *testing.T) {
	q, order := New(1), ""
	named := func(name string, rank int, then ...Task) Task {
		return Task{Rank: rank, Run: func(context.Context) { order += name; q.Push(then...) }}
	}
	q.Push(named("c", 1), named("a", 0, named("b", -1)), named("d", 1))
	if q.Serve(func(next Task) { next.Run(t.Context()) }); order != "abcd" {
		t.Errorf("got %s", order)
	}
}

func TestConfirmationsLeaveRoomForTheSearch(t *testing.T) {
	q, order := New(1), ""
	named := func(name string, urgent bool) Task {
		return Task{Urgent: urgent, Run: func(context.Context) { order += name }}
	}
	q.Push(named("b", true), named("a", false))
	q.urgent = 1 // Another worker is confirming.
	if q.Serve(func(next Task) { next.Run(t.Context()) }); order != "ab" {
		t.Errorf("got %s", order)
	}
}

func TestASlowGroupFallsBehind(t *testing.T) {
	q, order := New(1), ""
	named := func(name, group string, rank int) Task {
		return Task{Group: group, Rank: rank, Run: func(context.Context) { order += name }}
	}
	q.Push(named("b", "slow", 0), named("a", "quick", 1), named("c", "quick", 3))
	q.spent["slow"] = 2 * timePerRank
	if q.Serve(func(next Task) { next.Run(t.Context()) }); order != "abc" {
		t.Errorf("got %s", order)
	}
}
