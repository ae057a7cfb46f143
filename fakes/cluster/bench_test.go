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
// Each round has a new control plane, since only the first start creates the Node and fills the roles.
func BenchmarkStart(b *testing.B) {
	RegisterTestingT(b)
	memory := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc+stats.StackInuse) / 1e6
	}
	var plane, fakes time.Duration
	var most float64
	for b.Loop() {
		began := time.Now()
		bare := startBare(b)
		plane += time.Since(began)

		before := memory()
		ctx, cancel := context.WithCancel(b.Context())
		began = time.Now()
		wait, err := cluster.Start(ctx, bare.Config(), cluster.Options{Features: cluster.AllFeatures})
		fakes += time.Since(began)
		Expect(err).NotTo(HaveOccurred())
		most = max(most, memory()-before)
		cancel()
		wait()
		Expect(bare.Stop()).To(Succeed())
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(most, "MB")
	b.ReportMetric(100*fakes.Seconds()/plane.Seconds(), "%-of-control-plane")
}
