package cluster_test

import (
	"context"
	"runtime"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/reconform/reconform/fakes/cluster"
)

// BenchmarkStart measures what the fakes add to a run, beside the control plane's own start.
func BenchmarkStart(b *testing.B) {
	RegisterTestingT(b)
	began := time.Now()
	cfg := startBare(b).Config()
	plane := time.Since(began)
	memory := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc+stats.StackInuse) / 1e6
	}
	before, most := memory(), 0.0
	for b.Loop() {
		ctx, cancel := context.WithCancel(b.Context())
		wait, err := cluster.Start(ctx, cfg, cluster.Options{Features: cluster.AllFeatures})
		Expect(err).NotTo(HaveOccurred())
		b.StopTimer()
		most = max(most, memory()-before)
		cancel()
		wait()
		b.StartTimer()
	}
	b.ReportMetric(most, "MB")
	b.ReportMetric(100*b.Elapsed().Seconds()/float64(b.N)/plane.Seconds(), "%-of-control-plane")
}
