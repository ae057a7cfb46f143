package diagnose

import (
	"fmt"
	"testing"
)

func TestAPanicKeepsItsNameWhenItMoves(t *testing.T) {
	const nilPointer = "panic: runtime error: invalid memory address or nil pointer dereference"
	for want, p := range map[string]Panic{
		"CacheReconciler.Reconcile nil pointer at a.go:7": {Message: nilPointer, Frames: []Frame{{"example.com/op/ctl.(*CacheReconciler).Reconcile.func1.2", "/src/a.go:7"}}},
		"CacheReconciler.Reconcile nil pointer at a.go:9": {Message: nilPointer, Frames: []Frame{{"example.com/op/ctl.(*CacheReconciler).Reconcile", "/b/a.go:9"}}},
		"size cannot parse at a.go:1":                     {Message: "panic: cannot parse 'alpha'", Frames: []Frame{{"main.size", "/src/a.go:1"}}},
		"index out of range at ":                          {Message: "panic: runtime error: index out of range [3] with length 2"},
	} {
		if name, place := p.Identity(); name+" at "+place != want {
			t.Errorf("got %s at %s, want %s", name, place, want)
		}
	}
}

func TestAnExitIsKnownByItsLastWords(t *testing.T) {
	traceback := func(before, folder string, line int, function, instance string) string {
		return ExitIdentity([]string{
			"2030-01-02 INFO " + before, "Traceback (most recent call last):",
			fmt.Sprintf(`  File "%s/main.py", line %d, in %s`, folder, line, function), "KeyError: " + instance, "",
		}, instance)
	}
	first := traceback("reconciling", "/app", 7, "resize", "demo")
	if moved := traceback("started", "/home/ci/app", 112, "resize", "other"); moved != first {
		t.Error("the line, the folder, the instance and the earlier log must not count")
	}
	if traceback("reconciling", "/app", 7, "rename", "demo") == first {
		t.Error("another function is another exit")
	}
	fatal := func(before, last string) string { return ExitIdentity([]string{before, last}) }
	if fatal("a", "F0102 no size") != fatal("b", "F0304 no size") || fatal("a", "F0102 no size") == fatal("a", "F0102 no name") {
		t.Error("without a stack trace, the last line decides")
	}
}
