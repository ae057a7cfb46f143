package deploy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/rest"

	"github.com/reconform/reconform/harness/internal/base/printable"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/harness/internal/project/kubelet"
)

// startOperands has the project's operands run from now on. It comes before anything is installed.
func (r *Running) startOperands(ctx context.Context, p *project.Project) (err error) {
	e := r.env
	if e.Fakes.NoWorkloads && len(p.File.Operands) > 0 {
		return errors.New("operands need the fakes that turn workloads into Pods")
	}
	if e.Fakes.NoWorkloads || len(p.Operands()) == 0 {
		return nil
	}
	releases := slices.DeleteFunc([]*project.Project{p, p.Older}, func(release *project.Project) bool { return release == nil })
	r.node, err = kubelet.StartNode(ctx, kubelet.NodeOptions{
		Operands: p.Operands(), Home: p.Container.Home,
		IsOperator: func(pod *corev1.Pod) bool {
			return slices.ContainsFunc(releases, func(release *project.Project) bool { return isOperatorOf(release, pod) })
		},
		Client: e.Main().Direct, Config: e.Bystander("network").Config(), Workspace: e.Workspace, Clock: e.Clock,
		Services: e.Services, ServeAPI: e.Main().Tap.Serve, Account: r.accounts(),
		Warn: r.warn, Fail: e.Fail,
	})
	if err != nil && len(p.File.Operands) == 0 && ctx.Err() == nil {
		r.warn("a webhook's server cannot run: " + err.Error())
		return nil
	} else if err != nil {
		return err
	}
	e.RunOperands(r.node)
	if r.nodeOf(p) != nil {
		e.Clock.KeepWall()
	}
	return nil
}

func (r *Running) warn(text string) {
	fmt.Fprintln(r.Log, "warning:", printable.Text(r.env.Redactor.String(text)))
}

// nodeOf returns the Node whose Pods the operator can reach, or nil. It has no business with those that only serve its webhooks.
func (r *Running) nodeOf(p *project.Project) *kubelet.Node {
	if len(p.File.Operands) == 0 {
		return nil
	}
	return r.node
}

func isOperatorOf(p *project.Project, pod *corev1.Pod) bool {
	return pod.Namespace == p.Workload.Namespace && labels.SelectorFromSet(p.Workload.Spec.Template.Labels).Matches(labels.Set(pod.Labels))
}

// accounts gives each user one token.
func (r *Running) accounts() func(user string) *rest.Config {
	var mu sync.Mutex
	known := map[string]*rest.Config{}
	return func(user string) *rest.Config {
		mu.Lock()
		defer mu.Unlock()
		if known[user] == nil {
			known[user] = r.env.Operand(user).Config()
		}
		return known[user]
	}
}
