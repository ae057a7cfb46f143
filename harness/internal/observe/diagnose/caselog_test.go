package diagnose

import (
	"regexp"
	"strings"
	"testing"
)

func TestCaseLogKeepsItsOwnLines(t *testing.T) {
	log := NewCaseLog("rc-1", regexp.MustCompile(`rc-\d+`))
	log.AddName("a")
	log.AddName("orders")
	// Each line is marked as kept (+) or not (-), and with ! if no other case is running.
	const lines = `- started a worker
+ ERROR failed {"namespace": "rc-1"}
+ example.com/op.(*Reconciler).Reconcile
+ 	/src/op.go:12
- ERROR failed {"namespace": "rc-12", "name": "orders"}
- example.com/op.(*Reconciler).Reconcile
- 	/src/op.go:12
+ reconciled ClusterRole orders
- reconciled ClusterRole orders-2
+!renewed the lease
-!cleaned up rc-2/orders`
	var want []string
	for line := range strings.SplitSeq(lines, "\n") {
		log.Line("manager", line[2:], line[1] == '!')
		if line[0] == '+' {
			want = append(want, line[2:])
		}
	}
	for range 10 * caseLines {
		log.Line("manager", "busy with rc-2", false)
	}
	if got := strings.Join(log.Last("manager", caseLines), "\n"); got != strings.Join(want, "\n") {
		t.Errorf("kept:\n%s", got)
	}
	for range 10 * caseLines {
		log.Line("manager", "busy with rc-1", false)
	}
	if got := len(log.Last("manager", 1<<20)); got != caseLines {
		t.Errorf("kept %d lines of a flood", got)
	}
}
