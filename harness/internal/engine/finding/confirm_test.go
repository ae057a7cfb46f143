package finding

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"testing"
)

var errDied = errors.New("etcd died")

// script answers each run for the one problem. Its last letter stands for all further runs.
func script(letters string) func(int, []string) (map[string]Outcome, error) {
	return func(int, []string) (map[string]Outcome, error) {
		next := letters[0]
		letters = cmp.Or(letters[1:], letters)
		if next == 'e' {
			return nil, errDied
		}
		return map[string]Outcome{"leak": map[byte]Outcome{'a': Absent, 'r': Recurred, 'x': Explained}[next]}, nil
	}
}

func TestConfirm(t *testing.T) {
	for runs, want := range map[string]Standing{
		"r": Confirmed, "aar": Confirmed, "aaar": Unconfirmed, "xr": Refuted,
		"eear": Confirmed, "eaear": Confirmed, "e": Undecided, "aae": Undecided,
	} {
		got, err := Confirm(t.Context(), []string{"leak"}, 3, script(runs))
		if got["leak"] != want || errors.Is(err, errDied) != (want == Undecided) {
			t.Errorf("%s: got %v and %v, want %v", runs, got, err, want)
		}
	}
}

func TestARunThatWasCutShortDecidesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	got, err := Confirm(ctx, []string{"leak"}, 1, func(int, []string) (map[string]Outcome, error) {
		cancel()
		return map[string]Outcome{"leak": Explained}, nil
	})
	if got["leak"] != Undecided || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v and %v", got, err)
	}
}

func TestProblemsOfOneHistoryAreDecidedOneByOne(t *testing.T) {
	var asked [][]string
	got, _ := Confirm(t.Context(), []string{"role", "secret"}, 2, func(_ int, open []string) (map[string]Outcome, error) {
		asked = append(asked, open)
		return map[string]Outcome{"role": Recurred}, nil
	})
	if got["role"] != Confirmed || got["secret"] != Unconfirmed || fmt.Sprint(asked) != "[[role secret] [secret]]" {
		t.Errorf("got %v after asking for %v", got, asked)
	}
}

func TestNoNumberOfFailuresBarsACause(t *testing.T) {
	var l Ledger[string]
	for range 5 {
		if !l.Claim("leak") || l.Claim("leak") {
			t.Fatal("a cause that is not being confirmed must be claimed exactly once")
		}
		l.Settle("leak", Refuted)
	}
	l.Settle("leak", Confirmed)
	l.Settle("leak", Unconfirmed)
	if standing, failures := l.Standing("leak"); standing != Confirmed || failures != 5 || l.Claim("leak") {
		t.Errorf("got standing %v after %d failures", standing, failures)
	}
}
