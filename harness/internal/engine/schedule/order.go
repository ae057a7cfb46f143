package schedule

import (
	"cmp"
	"container/heap"
	"slices"
)

// entry is a waiting task.
type entry struct {
	Task
	arrival int
}

func (e *entry) before(other *entry) bool {
	return cmp.Or(cmp.Compare(e.Rank, other.Rank), cmp.Compare(e.arrival, other.arrival)) < 0
}

// laneKey is shared by tasks whose order among themselves does not depend on what is running.
// Choosing the next task therefore takes one look at each lane, however many tasks wait.
type laneKey struct {
	group          string
	urgent, serial bool
}

// lane is a heap.Interface of the waiting tasks with one laneKey.
type lane []*entry

func (l *lane) Len() int           { return len(*l) }
func (l *lane) Less(i, j int) bool { return (*l)[i].before((*l)[j]) }
func (l *lane) Swap(i, j int)      { (*l)[i], (*l)[j] = (*l)[j], (*l)[i] }
func (l *lane) Push(e any)         { *l = append(*l, e.(*entry)) }

func (l *lane) Pop() any {
	n := len(*l)
	last := (*l)[n-1]
	*l = slices.Delete(*l, n-1, n)
	return last
}

// priority orders the heads of the lanes. Its elements are compared in turn, and the lowest goes first.
type priority [5]int

func (q *Queue) priorityOf(e *entry) priority {
	var overLimit, fallenBack, busy int
	if e.Urgent && q.options.MaxUrgent > 0 && q.urgent >= q.options.MaxUrgent {
		overLimit = 1
	}
	if q.options.ShareTime && !e.Urgent {
		fallenBack = int(q.spent[e.Group] / timePerRank)
	}
	if q.options.Spread {
		busy = q.runningInGroup[e.Group]
	}
	return priority{overLimit, e.Rank + fallenBack, busy, e.Rank, e.arrival}
}

// take removes the task whose turn it is. It returns nil if no worker is free, or no task may start. The caller holds mu.
func (q *Queue) take() *entry {
	if q.working >= q.options.Workers || q.running >= q.options.Workers+q.options.Spare {
		return nil
	}
	var best *lane
	var bestKey laneKey
	var lowest priority
	for key, l := range q.lanes {
		if key.serial && q.runningInGroup[key.group] > 0 {
			continue
		}
		if p := q.priorityOf((*l)[0]); best == nil || slices.Compare(p[:], lowest[:]) < 0 {
			best, bestKey, lowest = l, key, p
		}
	}
	if best == nil {
		return nil
	}
	if best.Len() == 1 {
		delete(q.lanes, bestKey)
	}
	return heap.Pop(best).(*entry)
}
