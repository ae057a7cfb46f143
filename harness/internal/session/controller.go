package session

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"sync"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"github.com/reconform/reconform/harness/internal/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/proc"
	"github.com/reconform/reconform/harness/internal/subject"
)

const maxMetrics = 16 << 20

// controller carries out a Controller object.
type controller struct {
	session *Session
	process *Process

	mu   sync.Mutex
	spec v1alpha1.ControllerSpec
	// ports and dirs outlast restarts.
	ports map[string]*proc.Port
	// metricsURL is that of the latest start.
	metricsURL string
	// installed says that the subject file's manifests have been applied.
	installed bool
	// unregister removes its webhooks.
	unregister []func()
}

func newController(s *Session, name string) *controller {
	c := &controller{session: s, process: s.hub.newProcess(name, s), ports: map[string]*proc.Port{}}
	c.process.prepare = c.prepare
	s.Redactor.Add(c.process.Identity.Token)
	return c
}

func (c *controller) apply(ctx context.Context, spec v1alpha1.ControllerSpec) error {
	s, p := c.session, c.process
	if p.subject == nil {
		file, err := s.subjectFor(spec.Profile)
		if err != nil {
			return err
		}
		p.subject = file
		s.gate.setQuiet(file.Quiet)
		if account := file.ServiceAccount; account != nil {
			p.user = "system:serviceaccount:" + cmp.Or(account.Namespace, s.Namespace) + ":" + account.Name
		}
	}
	c.mu.Lock()
	old := c.spec
	c.spec = spec
	c.mu.Unlock()
	p.mu.Lock()
	p.mayExit = spec.MayExit
	p.mu.Unlock()

	switch spec.State {
	case v1alpha1.Stopped:
		p.Stop()
		return nil
	case v1alpha1.Killed:
		p.Kill()
		return nil
	}
	if spec.Restarts != old.Restarts || spec.Source != old.Source || !maps.Equal(spec.Params, old.Params) {
		p.Stop()
	}
	return p.Start(ctx)
}

func (s *Session) subjectFor(profile string) (*subject.Subject, error) {
	if s.Subject != nil {
		return s.Subject, nil
	}
	if s.hub.SubjectFor == nil {
		return nil, errors.New("no subject was given")
	}
	return s.hub.SubjectFor(profile)
}

func (c *controller) status(ctx context.Context) (v1alpha1.ControllerStatus, error) {
	status := c.process.describe()
	c.mu.Lock()
	url := c.metricsURL
	c.mu.Unlock()
	if url != "" && status.Ready {
		// An assert on a metric fails if it cannot be had; the rest of the status still serves.
		status.Metrics, _ = scrape(ctx, url)
	}
	return status, nil
}

func scrape(ctx context.Context, url string) (map[string]int64, error) {
	response, err := get(ctx, url)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(io.LimitReader(response.Body, maxMetrics))
	if err != nil {
		return nil, err
	}
	metrics := map[string]int64{}
	for name, family := range families {
		for _, m := range family.GetMetric() {
			if m.Counter != nil || m.Gauge != nil || m.Untyped != nil {
				metrics[name] += int64(m.GetCounter().GetValue() + m.GetGauge().GetValue() + m.GetUntyped().GetValue())
			}
		}
	}
	return metrics, nil
}

func (c *controller) remove() {
	c.process.Stop()
	c.process.Identity.revoke()
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, unregister := range c.unregister {
		unregister()
	}
	for _, port := range c.ports {
		port.Release()
	}
}
