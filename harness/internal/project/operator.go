package project

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/project/kubelet"
)

var (
	operatorName = regexp.MustCompile(`controller|operator|manager`)
	imageVersion = regexp.MustCompile(`(:[^/]*)?(@.*)?$`)
)

func workloadsOf(objects []manifest.Object) (all []*kubelet.Workload, _ error) {
	for _, o := range objects {
		if isWorkload(o) {
			w, err := apiclient.To[kubelet.Workload](o.Unstructured)
			if err != nil {
				return nil, o.Wrap(err)
			}
			all = append(all, w)
		}
	}
	return all, nil
}

// repository is an image's name without its tag and digest.
func repository(image string) string { return imageVersion.ReplaceAllString(image, "") }

func isProxy(c corev1.Container) bool {
	return strings.Contains(c.Name, "proxy") || strings.Contains(path.Base(repository(c.Image)), "proxy")
}

// sameProgram reports whether two workloads have a container of the same name and command, or of the same image.
func sameProgram(a, b *kubelet.Workload) bool {
	return slices.ContainsFunc(a.Spec.Template.Spec.Containers, func(x corev1.Container) bool {
		return !isProxy(x) && slices.ContainsFunc(b.Spec.Template.Spec.Containers, func(y corev1.Container) bool {
			return slices.Equal(x.Command, y.Command) && (repository(x.Image) == repository(y.Image) || x.Name == y.Name && len(x.Command) > 0)
		})
	})
}

func accountOf(w *kubelet.Workload) string {
	return cmp.Or(w.Spec.Template.Spec.ServiceAccountName, w.Spec.Template.Spec.DeprecatedServiceAccount, "default")
}

// chooseOperator sets the Workload, and returns its container.
func (p *Project) chooseOperator() (*corev1.Container, error) {
	s := p.File.Project
	workloads, err := workloadsOf(p.Manifests)
	if err != nil {
		return nil, err
	} else if len(workloads) == 0 {
		return nil, fmt.Errorf("%s has no Deployment, StatefulSet or DaemonSet; name the manifests that have the operator's with --install PATH", strings.Join(p.Sources, ", "))
	}
	if p.Workload, err = choose(workloads, (*kubelet.Workload).GetName, "deployment", s.Deployment,
		func(w *kubelet.Workload) bool { return w.Kind == "Deployment" },
		func(w *kubelet.Workload) bool { return accountOf(w) != "default" },
		func(w *kubelet.Workload) bool { return !strings.Contains(w.Name, "webhook") },
		func(w *kubelet.Workload) bool { return operatorName.MatchString(w.Name) },
		func(w *kubelet.Workload) bool { return strings.HasSuffix(w.Name, "controller-manager") },
	); err != nil {
		return nil, err
	}
	p.Workload.Namespace = cmp.Or(p.Workload.Namespace, s.Namespace, metav1.NamespaceDefault)

	template := p.Workload.Spec.Template
	if len(template.Spec.Containers) == 0 {
		return nil, fmt.Errorf("the operator's %s has no container", p.Workload)
	}
	container, err := choose(template.Spec.Containers, func(c corev1.Container) string { return c.Name }, "container", s.Container,
		func(c corev1.Container) bool { return !isProxy(c) },
		func(c corev1.Container) bool {
			return c.Name == template.Annotations["kubectl.kubernetes.io/default-container"]
		},
		func(c corev1.Container) bool { return operatorName.MatchString(c.Name) },
	)
	return &container, err
}

// choose returns the item that the subject file's field names, or else the one that the preferences leave.
func choose[T any](items []T, nameOf func(T) string, field, wanted string, preferences ...func(T) bool) (chosen T, _ error) {
	var names []string
	for _, item := range items {
		names = append(names, nameOf(item))
	}
	if i := slices.Index(names, wanted); i >= 0 {
		return items[i], nil
	} else if wanted != "" {
		return chosen, fmt.Errorf("project.%s is %s, and the manifests have only %s", field, wanted, strings.Join(names, ", "))
	}
	if items = narrow(items, preferences...); len(items) > 1 {
		return chosen, fmt.Errorf("the operator's %s may be any of %s. Name it in %s:\n  project: {%[1]s: %[4]s}", field, strings.Join(names, ", "), FileName, nameOf(items[0]))
	}
	return items[0], nil
}

// narrow keeps the items that meet each preference in turn, unless it would leave none.
func narrow[T any](items []T, preferences ...func(T) bool) []T {
	for _, prefers := range preferences {
		if kept := slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !prefers(item) }); len(kept) > 0 {
			items = kept
		}
	}
	return items
}
