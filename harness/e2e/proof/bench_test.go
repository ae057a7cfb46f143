//go:build long

package proof

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/reconform/reconform/harness/internal/profile/catalog"
)

func BenchmarkFullRun(b *testing.B) {
	for b.Loop() {
		r := reconform(b).mustPass(b)
		b.ReportMetric(float64(len(r.Scenarios)), "scenarios")
		b.ReportMetric(r.wall.Seconds(), "seconds")
		b.ReportMetric(r.peakMB, "harness-peak-MB")
	}
}

// BenchmarkReplays compares the time that replays take, side by side, with the time that the same run's clean scenarios took.
func BenchmarkReplays(b *testing.B) {
	phases := regexp.MustCompile(`(?s)clean run took (\S+)\. .* replays took (\S+)\.`)
	for b.Loop() {
		r := reconform(b, "--shard", "0/4", "--perturb", "all", "--budget", "60s").mustPass(b)
		m := phases.FindStringSubmatch(r.output)
		if m == nil {
			b.Fatal(r.output)
		}
		clean, _ := time.ParseDuration(m[1])
		replays, _ := time.ParseDuration(m[2])
		each := replays.Seconds() / float64(r.Perturbation.Ran)
		b.ReportMetric(60/each, "replays/minute")
		b.ReportMetric(each/(clean.Seconds()/float64(len(r.Scenarios))), "replay/clean")
	}
}

// BenchmarkTenTimes runs a profile once, and then ten copies of it.
func BenchmarkTenTimes(b *testing.B) {
	profiles, err := catalog.Load(scenarios, nil)
	if err != nil {
		b.Fatal(err)
	}
	profile := profiles.Find("programmed")
	copies := func(n int) string {
		root := b.TempDir()
		if err := os.CopyFS(root, os.DirFS(scenarios)); err != nil {
			b.Fatal(err)
		}
		for _, s := range profile.Scenarios {
			for i := 1; i < n; i++ {
				if err := os.CopyFS(filepath.Join(root, profile.Name, fmt.Sprint(s.Name, "-", i)), os.DirFS(s.Dir)); err != nil {
					b.Fatal(err)
				}
			}
		}
		return filepath.Join(root, profile.Name)
	}
	for b.Loop() {
		one, ten := reconform(b, "--scenarios", copies(1)).mustPass(b), reconform(b, "--scenarios", copies(10)).mustPass(b)
		b.ReportMetric(float64(len(ten.Scenarios)), "scenarios")
		b.ReportMetric(ten.wall.Seconds()/one.wall.Seconds(), "time-ratio")
		b.ReportMetric(ten.peakMB/one.peakMB, "memory-ratio")
	}
}
