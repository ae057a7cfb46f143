package objects

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"k8s.io/apiserver/pkg/authentication/serviceaccount"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/base/proc"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
)

const maxMetrics = 16 << 20

// controller carries out a Controller object: it runs the subject of a subject file.
type controller struct {
	set  *Set
	name string
	// file and process are set by the first Apply.
	file    *subject.Subject
	process *subject.Process
	mayExit atomic.Bool
	// isContained gives the subject a file system of its own, beside its network.
	isContained bool

	mu   sync.Mutex
	spec v1alpha1.ControllerSpec
	// ports outlast restarts.
	ports map[string]*proc.Port
	// metricsURL is that of the latest start.
	metricsURL string
	// installed says that the subject file's manifests have been applied.
	installed bool
	// webhooks has a function to remove each webhook that has been registered.
	webhooks []func(context.Context)
}

func newController(s *Set, name string) (Handler[v1alpha1.ControllerSpec, v1alpha1.ControllerStatus], error) {
	return &controller{set: s, name: name, ports: map[string]*proc.Port{}}, nil
}

func (c *controller) Apply(ctx context.Context, spec v1alpha1.ControllerSpec) error {
	if c.process == nil {
		if err := c.addProcess(spec.Profile); err != nil {
			return err
		}
	}
	c.mu.Lock()
	old := c.spec
	c.spec = spec
	c.mu.Unlock()
	c.mayExit.Store(spec.MayExit)

	switch spec.State {
	case v1alpha1.Stopped:
		c.process.Stop()
		return nil
	case v1alpha1.Killed:
		c.process.Kill()
		return nil
	}
	if spec.Restarts != old.Restarts || spec.Source != old.Source || !maps.Equal(spec.Params, old.Params) {
		c.process.Stop()
	}
	return c.process.Start(ctx)
}

func (c *controller) addProcess(profile string) (err error) {
	s := c.set
	if c.file = s.Subject; c.file == nil {
		if s.config.SubjectFor == nil {
			return errors.New("no subject was given")
		}
		if c.file, err = s.config.SubjectFor(profile); err != nil {
			return err
		}
	}
	s.Gate.SetQuiet(c.file.Quiet)
	o := subject.Options{Name: c.name, Launcher: c, Excuse: func(*os.ProcessState) bool { return c.mayExit.Load() }}
	o.User = c.user()
	c.process = s.AddSubject(o, tap.InterceptorFunc(c.confine))
	return nil
}

// user is empty for an administrator.
func (c *controller) user() string {
	if account := c.file.ServiceAccount; account != nil {
		return serviceaccount.MakeUsername(cmp.Or(account.Namespace, c.set.Namespace), account.Name)
	}
	return ""
}

// confine narrows a list or a watch to the sandbox, as far as the subject file asks.
func (c *controller) confine(x *tap.Exchange) bool {
	// A real workspace shows nothing of another sandbox, and kcp lists across workspaces only in all namespaces.
	cluster, err := c.set.Cluster(x.Cluster)
	if err != nil || !x.IsCollectionRead() || cluster.Workspace != "" {
		return false
	}
	if slices.Contains(c.file.ConfineResources, x.Resource) {
		query, selector := x.Query(), c.file.ConfineLabel+"="+c.set.Namespace
		if asked := query.Get("labelSelector"); asked != "" {
			selector += "," + asked
		}
		query.Set("labelSelector", selector)
		x.SetQuery(query)
	}
	if c.file.Confine && x.Namespace == "" && cluster.Direct.Namespaced(x.Context(), x.Ref().Resource) {
		x.Confine(c.set.Namespace)
	}
	return false
}

func (c *controller) Status(ctx context.Context) (v1alpha1.ControllerStatus, error) {
	status := c.process.Status()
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
	response, err := subject.Get(ctx, url)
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

func (c *controller) Remove() {
	if c.process != nil {
		c.set.RemoveSubject(c.process)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, remove := range c.webhooks {
		remove(c.set.Host.Context())
	}
	for _, port := range c.ports {
		port.Release()
	}
}
