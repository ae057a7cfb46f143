package deploy

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/harness/internal/project/kubelet"
	"github.com/reconform/reconform/harness/internal/sandbox/install"
)

// A stage is a part of the manifests. They are installed in this order.
type stage int

const (
	definitions stage = iota
	settings
	workloads
	// webhooks come once the operator's Pod exists, since they may have to admit Pods.
	webhooks
	stages
)

func stageOf(o manifest.Object) stage {
	switch o.GetKind() {
	case "CustomResourceDefinition", "Namespace":
		return definitions
	case "Deployment", "StatefulSet", "DaemonSet", "Job", "Pod":
		return workloads
	case "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration":
		return webhooks
	}
	return settings
}

func (r *Running) installer() install.Installer {
	return install.Installer{Client: r.env.Main().Direct}
}

// install applies the manifests, and returns those that the apiserver cannot take until the operator runs.
func (r *Running) install(ctx context.Context, p *project.Project) (_ *instance, late []manifest.Object, err error) {
	var staged [stages][]manifest.Object
	for _, o := range p.Manifests {
		staged[stageOf(o)] = append(staged[stageOf(o)], o)
	}
	var first errgroup.Group
	first.Go(func() error { return r.installer().Install(ctx, staged[definitions]) })
	if p.CertManager {
		first.Go(r.env.StartCertManager)
	}
	if err := first.Wait(); err != nil {
		return nil, nil, err
	}
	var unserved []manifest.Object
	apply := func(objects []manifest.Object) error {
		for _, o := range objects {
			if _, _, err := r.env.Main().Direct.Locate(ctx, o.GroupVersionKind(), ""); err != nil && ctx.Err() == nil {
				unserved = append(unserved, o)
			} else if err := r.apply(ctx, o); needsWebhook(err) {
				late = append(late, o)
			} else if err != nil {
				return err
			}
		}
		return nil
	}
	if err := apply(slices.Concat(staged[settings], staged[workloads])); err != nil {
		return nil, nil, err
	}
	dir, err := r.env.Workspace.NewDir("pod")
	if err != nil {
		return nil, nil, err
	}
	k, err := kubelet.Start(ctx, kubelet.Options{
		Container: p.Container, Client: r.env.Main().Direct, Dir: dir, Isolated: p.Isolated, MakePod: r.env.Fakes.NoWorkloads,
		Reached: r.Process.NoteReach, ServeAPI: r.env.Main().Tap.Serve, Node: r.nodeOf(p),
	})
	if err != nil {
		return nil, nil, err
	}
	if err := cmp.Or(apply(staged[webhooks]), r.leaveOut(p, unserved)); err != nil {
		k.Close()
		return nil, nil, err
	}
	return &instance{Project: p, kubelet: k, detach: r.env.Services.Attach(k), unfollow: func() {}}, late, nil
}

// leaveOut says which objects have a kind that is not served. It is an error if a path that the user has named has no others.
func (r *Running) leaveOut(p *project.Project, unserved []manifest.Object) error {
	if unserved == nil {
		return nil
	}
	isServed := func(o manifest.Object) bool {
		return !slices.ContainsFunc(unserved, func(left manifest.Object) bool { return left.GroupVersionKind() == o.GroupVersionKind() })
	}
	for _, path := range slices.Sorted(maps.Keys(p.Named)) {
		if first := p.Named[path][0]; !slices.ContainsFunc(p.Named[path], isServed) {
			return first.ErrorAt("", "%s cannot be installed, as nothing serves %s in %s; --crd-dir DIR adds CRDs",
				path, first.GetKind(), first.GetAPIVersion())
		}
	}
	var names []string
	for _, o := range unserved {
		names = append(names, fmt.Sprintf("%s %s (%s)", o.GetKind(), o.GetName(), o.GetAPIVersion()))
	}
	fmt.Fprintf(r.Log, "note: left out, as nothing serves the kind: %s. --crd-dir DIR adds CRDs\n", strings.Join(names, ", "))
	return nil
}

// needsWebhook knows the apiserver's words for an admission or conversion webhook that it could not reach.
func needsWebhook(err error) bool {
	return err != nil && (strings.Contains(err.Error(), "failed calling webhook") || strings.Contains(err.Error(), "conversion webhook for"))
}
