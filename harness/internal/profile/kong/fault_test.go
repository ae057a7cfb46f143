package kong

import (
	"fmt"
	"testing"
)

func TestWhichPushesAreDisturbed(t *testing.T) {
	for _, c := range []struct {
		codes   []int
		watched bool
		want    string
	}{
		{[]int{201}, false, "[{fail push 1} {drop push 1} {restart push 1}]"},
		{[]int{201}, true, "[{fail push 1} {drop push 1}]"},
		{[]int{400, 400}, false, "[{fail push 1} {drop push 1} {fail push 2} {drop push 2}]"},
	} {
		var points []string
		var pushes []push
		for _, code := range c.codes {
			pushes = append(pushes, push{code: code})
		}
		for _, p := range planFaults(pushes, c.watched) {
			points = append(points, fmt.Sprintf("{%s %s %d}", p.Variant, p.Target, p.Nth))
		}
		if got := fmt.Sprint(points); got != c.want {
			t.Errorf("%v, watched %t: got %s, want %s", c.codes, c.watched, got, c.want)
		}
	}
}
