package explore

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/inputs"
	"github.com/reconform/reconform/harness/internal/check/placement"
	"github.com/reconform/reconform/harness/internal/check/trial"
	"github.com/reconform/reconform/harness/internal/engine/driver"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/harness/internal/project/deploy"
	"github.com/reconform/reconform/harness/internal/project/samples"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/env"
	"github.com/reconform/reconform/harness/internal/sandbox/pool"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
	"github.com/reconform/reconform/reports"
)

// cluster is where an exploration's histories run.
type cluster interface {
	// learn finds out where a kind's instances go, and what the checks need to know of it.
	learn(context.Context, *kind) (_ placerFunc, _ checks.Facts, watched bool)
	// run fills in a trial's result.
	run(_ context.Context, name string, _ *trial.Trial) error
	// dryRun lends use a function that reports whether an instance would be accepted.
	dryRun(_ context.Context, use func(accepts func(*unstructured.Unstructured) bool)) error
	// lost says why no history can run any more, or is nil.
	lost() error
	// kubernetes is the apiserver's version.
	kubernetes() string
	// close returns what the operator has asked of the apiservers, and what has gone wrong with them.
	close(context.Context) ([]reports.Permission, []error)
}

// placer is what the plan needs of a placement.Placement.
type placer interface {
	Instance(inputs.Content) *unstructured.Unstructured
	Companions(samples.Sample, ...inputs.Content) []*unstructured.Unstructured
}

// placerFunc is placement.Placement.In.
type placerFunc func(namespace string, labels map[string]string) placer

// namespace is that of every history, on every control plane. An operator may well put it into a checksum, and twins must agree on that.
const namespace = project.SubjectNamespace

// planes is a cluster of control planes, each with a copy of the operator.
type planes struct {
	project *project.Project
	runner  *runner.Runner
	pool    *pool.Pool
}

// setup is a runner.Setup and a runner.Copier.
type setup struct{ deploy.Setup }

func (s setup) Start(ctx context.Context, e *env.Env) error {
	namespaces := e.Direct(tap.Ref{Resource: corev1.SchemeGroupVersion.WithResource("namespaces")})
	if _, err := namespaces.Create(ctx, apiclient.Namespace(namespace), metav1.CreateOptions{}); err != nil {
		return err
	}
	return s.Setup.Start(ctx, e)
}

func (s setup) CanCopy() bool      { return s.Project.Isolated }
func (s setup) Copy() runner.Setup { return setup{deploy.Setup{Project: s.Project}} }

func startPlanes(ctx context.Context, o runner.Options, p *project.Project) (cluster, error) {
	o.Setup = setup{deploy.Setup{Project: p, Options: deploy.Options{Log: o.Log}}}
	// The checks look at nothing that the operator has not touched. The harness reads only the operator's own Pod.
	// Old revisions would take a hundred megabytes on each plane, and no fault looks further back than its own history.
	o.Environment.History = 30 * time.Second
	o.Environment.OnDemand = len(p.File.Operands) == 0
	if p.Workload != nil {
		o.Environment.Complete = []string{p.Workload.Namespace}
	}
	if p.Older != nil {
		o.Environment.Complete = append(o.Environment.Complete, p.Older.Workload.Namespace)
	}
	first, all, err := runner.StartPool(ctx, o)
	if err != nil {
		return nil, err
	}
	return &planes{project: p, runner: first, pool: all}, nil
}

func (p *planes) kubernetes() string { return p.runner.Env.Kubernetes }

func (p *planes) close(ctx context.Context) ([]reports.Permission, []error) {
	used, errs := p.pool.Permissions(), p.pool.Errors()
	// Whatever went wrong on a control plane has been reported with its histories.
	_ = p.pool.Close()
	_ = p.runner.Close(ctx)
	return used, errs
}

func (p *planes) lost() error { return p.pool.Err() }

func (p *planes) learn(ctx context.Context, k *kind) (_ placerFunc, _ checks.Facts, watched bool) {
	operator := p.runner.Env.Shared()[0]
	if k.isForeign {
		// A kind that is not served is not watched either.
		resource, namespace, _ := p.runner.Env.Main().Direct.Locate(ctx, k.model.GroupVersionKind(), "any")
		k.crd.Spec.Names.Plural, k.crd.Spec.Scope = resource.Resource, apiextensionsv1.NamespaceScoped
		if namespace == "" {
			k.crd.Spec.Scope = apiextensionsv1.ClusterScoped
		}
	}
	where, watched := placement.Learn(ctx, p.runner.Env.Main().Direct, k.crd, operator, p.project.Namespace(), k.samples)
	facts := checks.FactsOf(k.crd, operator)
	facts.OptionalGroups = p.optionalGroups(operator, k.crd.Spec.Group)
	return func(namespace string, labels map[string]string) placer { return where.In(namespace, labels) }, facts, watched
}

// optionalGroups lists the API groups that the operator watches, and that are neither Kubernetes' nor the project's, nor in its manifests.
func (p *planes) optionalGroups(operator *subject.Process, own string) []string {
	groups := sets.New[string]()
	_, reads := operator.Summary.Lists()
	for _, read := range reads {
		isBuiltIn := scheme.Scheme.IsGroupRegistered(read.Group) || read.Group == apiextensionsv1.GroupName ||
			read.Group == "apiregistration.k8s.io"
		if read.Verb == "watch" && !isBuiltIn && samples.Domain(read.Group) != samples.Domain(own) {
			groups.Insert(read.Group)
		}
	}
	for _, o := range p.project.Manifests {
		groups.Delete(o.GroupVersionKind().Group)
	}
	for _, sample := range p.project.Samples {
		groups.Delete(sample.GroupVersionKind().Group)
	}
	return sets.List(groups)
}

func (p *planes) run(ctx context.Context, name string, t *trial.Trial) error {
	return p.drive(ctx, name, t, t.History.BeginsWith)
}

func (p *planes) drive(ctx context.Context, name string, d driver.Driver, reuses func(*unstructured.Unstructured) bool) error {
	job := runner.HostJob(name, d)
	job.Sandbox.Namespace, job.Sandbox.Reuses = namespace, reuses
	if outcome := p.runner.Attempt(ctx, job, runner.Hooks{}); outcome.Error != "" {
		return errors.New(outcome.Error)
	}
	return nil
}

func (p *planes) dryRun(ctx context.Context, use func(func(*unstructured.Unstructured) bool)) error {
	return p.drive(ctx, "dry runs", dryRuns(use), nil)
}

// dryRuns is a driver.Driver that creates nothing.
type dryRuns func(accepts func(*unstructured.Unstructured) bool)

func (use dryRuns) Drive(ctx context.Context, s *sandbox.Sandbox, _ driver.Observer) (*reports.Failure, error) {
	x, err := execute.New(s, execute.Options{})
	if err != nil {
		return nil, err
	}
	use(func(instance *unstructured.Unstructured) bool {
		refusal, err := x.DryRun(ctx, instance)
		// An input on which a webhook fails is worth a history, which then reports that.
		return refusal == nil && (err == nil || ctx.Err() == nil)
	})
	return nil, nil
}
