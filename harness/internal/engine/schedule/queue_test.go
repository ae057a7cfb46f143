package schedule

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// job is a task that takes some seconds of a fake clock.
type job struct {
	name    string
	seconds int
	Task
	// first is called when it starts.
	first func(context.Context, *Queue)
}

func stepAside(ctx context.Context, _ *Queue) {
	StepAside(ctx)
	StepAside(ctx) // One task may have several failures to confirm.
}

// starts runs jobs, and says in which second each has started, as in "a0 b0 c1".
func starts(ctx context.Context, o Options, jobs []job) string {
	q, began := New(o), time.Now()
	var mu sync.Mutex
	var log []string
	for _, j := range jobs {
		j.Run = func(ctx context.Context) {
			mu.Lock()
			log = append(log, fmt.Sprint(j.name, int(time.Since(began).Seconds())))
			mu.Unlock()
			if j.first != nil {
				j.first(ctx, q)
			}
			time.Sleep(time.Duration(cmp.Or(j.seconds, 1)) * time.Second)
		}
		q.Push(j.Task)
	}
	q.Run(ctx)
	slices.Sort(log)
	return strings.Join(log, " ")
}

func TestWhenEachTaskStarts(t *testing.T) {
	urgent, serial := Task{Urgent: true, Rank: -1}, Task{Group: "s", Serial: true}
	x, y := Task{Group: "x"}, Task{Group: "y"}
	slowThenQuick := []job{
		{name: "a", Task: x, seconds: 40}, {name: "b", Task: x},
		{name: "c", Task: Task{Group: "y", Rank: 1}}, {name: "d", Task: Task{Group: "y", Rank: 3}},
	}
	for name, c := range map[string]struct {
		options Options
		jobs    []job
		want    string
	}{
		"by rank, then by arrival": {
			Options{}, []job{{name: "a", Task: Task{Rank: 1}}, {name: "b", Task: y}, {name: "c", Task: x}}, "a2 b0 c1",
		},
		"confirmations leave room for the search": {
			Options{Workers: 2, MaxUrgent: 1}, []job{{name: "a", Task: urgent, seconds: 5}, {name: "b", Task: urgent}, {name: "c"}}, "a0 b1 c0",
		},
		"a slow group falls behind":       {Options{ShareTime: true}, slowThenQuick, "a0 b41 c40 d42"},
		"unless time is not to be shared": {Options{}, slowThenQuick, "a0 b40 c41 d42"},
		"a rank is spread over its groups": {
			Options{Workers: 3, Spread: true},
			[]job{{name: "a", Task: x}, {name: "b", Task: x}, {name: "c", Task: x}, {name: "d", Task: y}, {name: "e", Task: Task{Rank: 1}}},
			"a0 b0 c1 d0 e1",
		},
		"a serial group holds up no other": {
			Options{Workers: 3}, []job{{name: "a", Task: serial}, {name: "b", Task: serial}, {name: "c", Task: Task{Rank: 1}}}, "a0 b1 c0",
		},
		"a task runs alone, even if the others have stepped aside": {
			Options{Workers: 2, Spare: 1},
			[]job{{name: "a", seconds: 2, first: stepAside}, {name: "b", Task: Task{Alone: true}, first: stepAside}, {name: "c"}, {name: "d"}},
			"a0 b2 c3 d3",
		},
		"a spare worker takes the place of one that steps aside": {
			Options{Workers: 1, Spare: 3}, []job{{name: "a", first: stepAside}, {name: "b"}, {name: "c"}}, "a0 b0 c1",
		},
		"only so many step aside": {
			Options{Workers: 1, Spare: 1}, []job{{name: "a", first: stepAside}, {name: "b", first: stepAside}, {name: "c"}}, "a0 b0 c1",
		},
		"the first task with a label is advanced": {
			Options{},
			[]job{
				{name: "a", Task: Task{Rank: -2}, first: func(_ context.Context, q *Queue) { q.Advance("wanted") }},
				{name: "b", Task: Task{Rank: -1}},
				{name: "c", Task: Task{Rank: 2, Labels: []string{"wanted"}}},
				{name: "d", Task: Task{Rank: 1, Labels: []string{"other", "wanted"}}},
			},
			"a0 b2 c3 d1",
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				if got := starts(t.Context(), c.options, c.jobs); got != c.want {
					t.Errorf("got %s, want %s", got, c.want)
				}
			})
		})
	}
}

func TestATaskMayAddMore(t *testing.T) {
	q, order := New(Options{}), ""
	named := func(name string, rank int, then ...Task) Task {
		return Task{Rank: rank, Run: func(context.Context) {
			order += name
			q.Push(then...)
		}}
	}
	q.Push(named("c", 1), named("a", 0, named("b", -1)), named("d", 1, named("e", 0)))
	q.Run(t.Context())
	if order != "abcde" {
		t.Errorf("got %s", order)
	}
}

func TestManyTasksKeepTheirOrder(t *testing.T) {
	q, random := New(Options{}), rand.New(rand.NewPCG(1, 2))
	ranks := make([]int, 10_000)
	var got, want []int
	for i := range ranks {
		ranks[i] = random.IntN(50)
		want = append(want, i)
		q.Push(Task{Rank: ranks[i], Group: fmt.Sprint(random.IntN(10)), Run: func(context.Context) { got = append(got, i) }})
	}
	q.Run(t.Context())
	slices.SortStableFunc(want, func(a, b int) int { return ranks[a] - ranks[b] })
	if !slices.Equal(got, want) {
		t.Error("the tasks did not run by rank, and then by arrival")
	}
}
