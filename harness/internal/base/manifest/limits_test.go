package manifest

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestManyValuesAreRefusedBeforeTheyTakeMemory(t *testing.T) {
	for name, values := range map[string]string{
		"on one line":  "[" + strings.Repeat("a,", 3_000_000) + "]",
		"one per line": "\n" + strings.Repeat("-\n", 3_000_000),
		"by aliases":   "[&a [" + strings.Repeat("a,", 1000) + "], " + strings.Repeat("*a,", 1000) + "]",
	} {
		path := filepath.Join(t.TempDir(), "big.yaml")
		if err := os.WriteFile(path, []byte("kind: Big\nvalues: "+values), 0o644); err != nil {
			t.Fatal(err)
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := ReadFile(path)
		runtime.ReadMemStats(&after)
		if used := (after.TotalAlloc - before.TotalAlloc) >> 20; err == nil || !strings.Contains(err.Error(), "more than the limit of 500000") || used > 100 {
			t.Errorf("%s: %v, after allocating %d MiB", name, err, used)
		}
	}
}
