package checks

import (
	"testing"

	"github.com/reconform/reconform/harness/internal/check/history"
)

func TestAChildIsDeletedOnlyAfterTheCreationsRequeues(t *testing.T) {
	for _, clockMoves := range []bool{true, false} {
		in := Input{Record: recordOf(t, history.New(cache(t, "")), seen{children: []string{"Role a"}})}
		in.ClockMoves = clockMoves
		plan := driftCheck.Plan(in)
		if len(plan) != 1 || plan[0].Has(history.Wait) != clockMoves {
			t.Errorf("with ClockMoves %t, the plan is %v", clockMoves, plan)
		}
	}
}
