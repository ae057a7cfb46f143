package project

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/base/manifest"
)

var (
	operatorName = regexp.MustCompile(`controller|operator|manager`)
	imageVersion = regexp.MustCompile(`(:[^/]*)?(@.*)?$`)
)

func deploymentsOf(objects []manifest.Object) (all []*appsv1.Deployment, _ error) {
	for _, o := range objects {
		if isDeployment(o) {
			d, err := apiclient.To[appsv1.Deployment](o.Unstructured)
			if err != nil {
				return nil, o.Wrap(err)
			}
			all = append(all, d)
		}
	}
	return all, nil
}

// repository is an image's name without its tag and digest.
func repository(image string) string { return imageVersion.ReplaceAllString(image, "") }

func isProxy(c corev1.Container) bool {
	return strings.Contains(c.Name, "proxy") || strings.Contains(path.Base(repository(c.Image)), "proxy")
}

// sameProgram reports whether two Deployments have a container of the same name and command, or of the same image.
func sameProgram(a, b *appsv1.Deployment) bool {
	return slices.ContainsFunc(a.Spec.Template.Spec.Containers, func(x corev1.Container) bool {
		return !isProxy(x) && slices.ContainsFunc(b.Spec.Template.Spec.Containers, func(y corev1.Container) bool {
			return slices.Equal(x.Command, y.Command) && (repository(x.Image) == repository(y.Image) || x.Name == y.Name && len(x.Command) > 0)
		})
	})
}

func accountOf(d *appsv1.Deployment) string {
	return cmp.Or(d.Spec.Template.Spec.ServiceAccountName, d.Spec.Template.Spec.DeprecatedServiceAccount, "default")
}

// chooseOperator sets the Deployment, and returns its container.
func (p *Project) chooseOperator() (*corev1.Container, error) {
	s := p.File.Project
	deployments, err := deploymentsOf(p.Manifests)
	if err != nil {
		return nil, err
	} else if len(deployments) == 0 {
		return nil, fmt.Errorf("%s has no Deployment; name the manifests that have the operator's with --install PATH", strings.Join(p.Sources, ", "))
	}
	if p.Deployment, err = choose(deployments, (*appsv1.Deployment).GetName, "deployment", s.Deployment,
		func(d *appsv1.Deployment) bool { return accountOf(d) != "default" },
		func(d *appsv1.Deployment) bool { return !strings.Contains(d.Name, "webhook") },
		func(d *appsv1.Deployment) bool { return operatorName.MatchString(d.Name) },
		func(d *appsv1.Deployment) bool { return strings.HasSuffix(d.Name, "controller-manager") },
	); err != nil {
		return nil, err
	}
	p.Deployment.Namespace = cmp.Or(p.Deployment.Namespace, s.Namespace, metav1.NamespaceDefault)
	for _, d := range deployments {
		if d != p.Deployment {
			p.notef("Deployment %s gets fake Pods: only one container is run", d.Name)
		}
	}
	template := p.Deployment.Spec.Template
	if len(template.Spec.Containers) == 0 {
		return nil, fmt.Errorf("the operator's Deployment %s has no container", p.Deployment.Name)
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

// choose returns the item that the subject file's field names. Without one, each
// preference in turn narrows the items down, unless it would leave none.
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
	for _, prefers := range preferences {
		if kept := slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !prefers(item) }); len(kept) > 0 {
			items = kept
		}
	}
	if len(items) > 1 {
		return chosen, fmt.Errorf("the operator's %s may be any of %s. Name it in %s:\n  project: {%[1]s: %[4]s}", field, strings.Join(names, ", "), FileName, nameOf(items[0]))
	}
	return items[0], nil
}
