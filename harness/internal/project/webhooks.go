package project

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"

	"github.com/gobwas/glob"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/cluster/services"
	"github.com/reconform/reconform/harness/internal/project/gobuild"
	"github.com/reconform/reconform/harness/internal/project/kubelet"
)

// WebhookServer is a container that serves webhooks of the manifests from another workload than the operator's.
type WebhookServer struct {
	Service types.NamespacedName
	// Operand runs it. It is nil if one of the user's operands does.
	Operand *kubelet.Operand

	workload  *kubelet.Workload
	container *corev1.Container
	// target is not set if the program is the operator's.
	target gobuild.Target
}

// findWebhookServers looks behind the Service of each webhook that the apiserver cannot do without. No other workload has to run.
func (p *Project) findWebhookServers(operator *corev1.Container) error {
	workloads, err := workloadsOf(p.Manifests)
	if err != nil {
		return err
	}
	for _, o := range p.Manifests {
		for _, hook := range services.HooksOf(o.Unstructured) {
			service := p.service(hook.Service)
			// The apiserver refuses a workload without a container when it is installed, and says why.
			isBehind := func(w *kubelet.Workload) bool {
				return len(w.Spec.Template.Spec.Containers) > 0 && kubelet.Selects(service, w.Namespace, w.Spec.Template.Labels)
			}
			isKnown := slices.ContainsFunc(p.WebhookServers, func(s WebhookServer) bool { return s.Service == hook.Service })
			if i := slices.IndexFunc(workloads, isBehind); i >= 0 && !hook.Optional && !isKnown && !isBehind(p.Workload) {
				p.addWebhookServer(hook.Service, workloads[i], operator)
			}
		}
	}
	for _, w := range workloads {
		serves := slices.ContainsFunc(p.WebhookServers, func(s WebhookServer) bool { return s.workload == w })
		if w.String() != p.Workload.String() && !serves {
			p.notef("%s %s gets fake Pods, unless its containers are operands", w.Kind, w.Name)
		}
	}
	return nil
}

// service returns one that selects nothing if the manifests have none of the name.
func (p *Project) service(name types.NamespacedName) *corev1.Service {
	for _, o := range p.Manifests {
		if o.GetKind() == "Service" && o.GetNamespace() == name.Namespace && o.GetName() == name.Name {
			if service, err := apiclient.To[corev1.Service](o.Unstructured); err == nil {
				return service
			}
		}
	}
	return &corev1.Service{}
}

func (p *Project) addWebhookServer(service types.NamespacedName, w *kubelet.Workload, operator *corev1.Container) {
	c := &narrow(w.Spec.Template.Spec.Containers, func(c corev1.Container) bool { return !isProxy(c) })[0]
	s := WebhookServer{Service: service, workload: w, container: c}
	if slices.ContainsFunc(p.File.Operands, func(o kubelet.Operand) bool { return o.Matches(c) }) {
		p.WebhookServers = append(p.WebhookServers, s)
		return
	}
	own := kubelet.Container{Name: c.Name, Home: p.Container.Home}
	if repository(c.Image) == repository(operator.Image) && slices.Equal(c.Command[:min(1, len(c.Command))], operator.Command[:min(1, len(operator.Command))]) {
		image := p.Container
		own.Entrypoint, own.Cmd, own.WorkDir, own.ImageEnv, own.Files = image.Entrypoint, image.Cmd, image.WorkDir, image.ImageEnv, image.Files
	} else if s.target = p.mainNamed(slices.Concat(c.Command, []string{repository(c.Image)})[0], repository(c.Image), c.Name); s.target.Package == "" {
		p.warnf("container %s of %s serves a webhook, and no main package has its name. Name its program under operands in %s", c.Name, w, FileName)
		return
	}
	s.Operand = &kubelet.Operand{Image: glob.QuoteMeta(c.Image), Container: glob.QuoteMeta(c.Name), Own: &own}
	p.WebhookServers = append(p.WebhookServers, s)
	p.notef("container %s of %s serves a webhook, so it runs too", c.Name, w)
}

// mainNamed returns the main package, other than the operator's, that is called as the last part of one of the names.
func (p *Project) mainNamed(names ...string) gobuild.Target {
	mains := gobuild.MainPackages(p.Dir)
	for _, name := range names {
		for _, main := range mains {
			if path.Base(main) == path.Base(name) && main != p.target.Package {
				return gobuild.Target{Package: main, LDFlags: p.target.LDFlags, Tags: p.target.Tags}
			}
		}
	}
	return gobuild.Target{}
}

// buildWebhookServers comes after the operator's build. It leaves out those that cannot run, as a test may do without them.
func (p *Project) buildWebhookServers(ctx context.Context, progress io.Writer) {
	p.WebhookServers = slices.DeleteFunc(p.WebhookServers, func(s WebhookServer) bool {
		var err error
		switch {
		case !p.Isolated:
			err = errors.New("it needs isolation")
		case s.Operand == nil:
		case s.target.Package == "":
			s.Operand.Own.Program = p.Container.Program
		default:
			s.Operand.Own.Program, err = s.target.Build(ctx, p.Dir, progress)
		}
		if err != nil {
			fmt.Fprintf(progress, "warning: nothing runs behind Service %s: %s\n", s.Service, err)
		}
		return err != nil
	})
}

// Operands are the user's, and those that serve the project's webhooks.
func (p *Project) Operands() []kubelet.Operand {
	all := slices.Clone(p.File.Operands)
	for _, s := range p.WebhookServers {
		if s.Operand != nil {
			all = append(all, *s.Operand)
		}
	}
	return all
}
