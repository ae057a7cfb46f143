package finding

import (
	"cmp"
	"context"
	"slices"
)

// Outcome is what one more run has shown of a problem.
type Outcome int

const (
	// Absent says that the problem did not show. That proves nothing, as a bug may need a race.
	Absent Outcome = iota
	// Recurred says that it showed again, and outlasted the subject's time to put it right.
	Recurred
	// Explained says that the run has shown it to be no problem: the subject was only slow, or the value is drawn at random.
	Explained
)

// Standing is what has become of a problem.
type Standing int

const (
	// Unseen is the standing of a problem that nobody has reported.
	Unseen Standing = iota
	// Suspected problems await their confirmation.
	Suspected
	// Confirmed problems have recurred.
	Confirmed
	// Unconfirmed problems did not come again.
	Unconfirmed
	// Refuted problems have been explained.
	Refuted
	// Undecided problems could not be tried again, because of errors or because the time ran out.
	Undecided
)

// maxErrors is how many runs of one confirmation may end in an error before it is given up.
const maxErrors = 3

// Confirm decides problems that one history has shown, by running it again until each has recurred or been explained, or was absent
// from so many runs. run is told how many runs have been completed, and which problems are open. A run with an error counts for nothing.
// The error is the last of those, if a problem is left Undecided.
func Confirm[P comparable](
	ctx context.Context, problems []P, runs int, run func(completed int, open []P) (map[P]Outcome, error),
) (map[P]Standing, error) {
	standings, open := map[P]Standing{}, slices.Clone(problems)
	var completed int
	var errs []error
	for len(open) > 0 && completed < runs && len(errs) < maxErrors && ctx.Err() == nil {
		outcomes, err := run(completed, slices.Clone(open))
		if err := cmp.Or(context.Cause(ctx), err); err != nil {
			errs = append(errs, err)
			continue
		}
		completed++
		for _, p := range open {
			standings[p] = map[Outcome]Standing{Absent: Unconfirmed, Recurred: Confirmed, Explained: Refuted}[outcomes[p]]
		}
		open = slices.DeleteFunc(open, func(p P) bool { return outcomes[p] != Absent })
	}
	if len(open) == 0 || completed == runs {
		return standings, nil
	}
	for _, p := range open {
		standings[p] = Undecided
	}
	if err := context.Cause(ctx); err != nil {
		return standings, err
	}
	return standings, errs[len(errs)-1]
}
