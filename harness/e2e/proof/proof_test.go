//go:build long

package proof

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/reconform/reconform/harness/internal/profile/catalog"
	"github.com/reconform/reconform/reports"
)

const scenarios = "../../../scenarios"

var (
	runs  = flag.Int("runs", 20, "how many full runs the soak makes")
	shard = flag.String("shard", "0/1", "the part of the scenarios that the idle subject is put to")
)

func TestIdleSubjectFails(t *testing.T) {
	profiles, err := catalog.Load(scenarios, nil)
	if err != nil {
		t.Fatal(err)
	}
	// It claims every feature, so that only the scenarios that need real kcp are skipped.
	features, expected := "", map[string]reports.Result{}
	for _, p := range profiles {
		for feature := range p.Features {
			features += feature + ","
		}
		for _, s := range p.Scenarios {
			switch {
			case s.CRDOnly:
				expected[s.Name] = reports.Pass
			case s.NeedsKcp != "":
				expected[s.Name] = reports.Skip
			default:
				expected[s.Name] = reports.Fail
			}
		}
	}
	file := filepath.Join(t.TempDir(), "idle.yaml")
	if err := os.WriteFile(file, fmt.Appendf(nil, `{name: idle, command: [sleep, "3600"], features: [%s]}`, features), 0o600); err != nil {
		t.Fatal(err)
	}
	failed := 0
	ran := reconform(t, "--subject", file, "--timeout", "2s", "--shard", *shard).Scenarios
	if len(ran) == 0 {
		t.Fatalf("the shard %s has no scenarios", *shard)
	}
	for _, s := range ran {
		if s.Result == reports.Fail {
			failed++
		}
		if want := expected[s.Name]; s.Result != want {
			t.Errorf("%s/%s: %s, want %s", s.Profile, s.Name, s.Result, want)
		}
	}
	t.Logf("it fails %d of %d scenarios", failed, len(ran))
}

func TestSoak(t *testing.T) {
	for i := 1; i <= *runs; i++ {
		t.Run(fmt.Sprint("run ", i), func(t *testing.T) {
			busy := i%4 == 0
			if busy {
				for range runtime.NumCPU() {
					go spin(t.Context())
				}
			}
			r := reconform(t).mustPass(t)
			t.Logf("%d scenarios in %s, busy cores: %t", len(r.Scenarios), r.wall.Round(time.Second), busy)
		})
	}
}

func spin(ctx context.Context) {
	for ctx.Err() == nil {
		continue
	}
}
