package applyset

import (
	"context"
	"errors"
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/sync/errgroup"
)

// metrics counts detections, so one lasting conflict counts many times.
type metrics struct {
	registry *prometheus.Registry
	byCode   map[string]prometheus.Counter
}

func newMetrics() *metrics {
	m := &metrics{registry: prometheus.NewRegistry(), byCode: map[string]prometheus.Counter{}}
	for code, options := range map[string]prometheus.CounterOpts{
		codeResourceConflict:   {Name: "resource_conflicts_total", Help: "Writes to members that met a changed, existing or missing object."},
		codeManagementConflict: {Name: "management_conflicts_total", Help: "Times that a declared object was found to belong to another set."},
	} {
		m.byCode[code] = prometheus.NewCounter(options)
		m.registry.MustRegister(m.byCode[code])
	}
	return m
}

func (m *metrics) count(code string) {
	if counter, counted := m.byCode[code]; counted {
		counter.Inc()
	}
}

// serve listens, and then serves in the group until ctx ends.
func (m *metrics) serve(ctx context.Context, group *errgroup.Group, address string) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	server := &http.Server{Handler: promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{}), ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { server.Close() })
	group.Go(func() error {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	return nil
}
