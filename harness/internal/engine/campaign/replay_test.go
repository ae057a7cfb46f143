package campaign

import (
	"testing"
	"time"

	"github.com/reconform/reconform/harness/internal/base/limits"
)

func TestASubjectThatNeverCameBackDoesNotGetASecondTimeout(t *testing.T) {
	for overdue, want := range map[bool]time.Duration{false: time.Minute, true: limits.Time.Patience} {
		p := patience{recover: time.Minute, heal: time.Minute, overdue: func() bool { return overdue }}
		if got := p.toHeal(); got != want {
			t.Errorf("overdue is %t: it gets %v to heal, want %v", overdue, got, want)
		}
	}
}
