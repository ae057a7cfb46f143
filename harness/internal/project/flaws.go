package project

import (
	"fmt"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/base/article"
	"github.com/reconform/reconform/harness/internal/base/manifest"
)

// flawOf returns a reason why the operator is sure not to start from these manifests, as far as that shows without a cluster.
// ownCRDs are the project's, if that is known. A repository may also bundle the operator of another project.
func (p *Project) flawOf(objects, ownCRDs []manifest.Object) error {
	trial := &Project{Dir: p.Dir, File: p.File}
	for _, o := range objects {
		if !manifest.IsCRD(o) {
			o.Unstructured = o.DeepCopy()
			trial.Manifests = append(trial.Manifests, o)
		} else if err := checkCRDVersion(o); err != nil {
			return err
		}
	}
	trial.fillPlaceholders()
	for _, o := range trial.Manifests {
		if err := flawOfObject(o); err != nil {
			return err
		}
	}
	c, err := trial.chooseOperator()
	if err != nil {
		return nil // That is for the user to settle, whichever manifests are chosen.
	}
	if err := trial.strayBinding(); err != nil {
		return err
	}
	if trial.complete(c, false) != nil {
		return nil // So is that.
	}
	if c.Image == "" {
		return fmt.Errorf("the container %s has no image", c.Name)
	}
	for _, needed := range trial.needs(c) {
		if !trial.provides(needed) {
			return fmt.Errorf("the operator's Pod needs %s %s, and nothing makes it", needed.kind, needed.name)
		}
	}
	if len(ownCRDs) > 0 && !trial.mayUseAny(ownCRDs) {
		return fmt.Errorf("no role of the operator covers %s", ownCRDs[0].GetName())
	}
	return nil
}

// flawOfObject finds what the apiserver would refuse in manifests that a script or an overlay has yet to fill in.
func flawOfObject(o manifest.Object) error {
	if namespace := o.GetNamespace(); namespace != "" && validation.IsDNS1123Label(namespace) != nil {
		return fmt.Errorf("%q is no valid namespace", namespace)
	}
	if isWorkload(o) && validation.IsDNS1123Subdomain(o.GetName()) != nil {
		return fmt.Errorf("%q is no valid name for %s", o.GetName(), article.A(o.GetKind()))
	}
	if o.GetKind() == "ClusterRoleBinding" {
		binding, err := apiclient.To[rbacv1.ClusterRoleBinding](o.Unstructured)
		if err != nil {
			return err
		}
		for _, s := range binding.Subjects {
			if s.Kind == rbacv1.ServiceAccountKind && s.Namespace == "" {
				return fmt.Errorf("ClusterRoleBinding %s gives no namespace for ServiceAccount %s", o.GetName(), s.Name)
			}
		}
	}
	return nil
}

// reference names an object in the operator's namespace.
type reference struct{ kind, name string }

// needs lists the objects without which the container cannot start.
func (p *Project) needs(c *corev1.Container) []reference {
	all := []reference{{"ServiceAccount", accountOf(p.Workload)}}
	add := func(kind, name string, optional *bool) {
		if !ptr.Deref(optional, false) {
			all = append(all, reference{kind, name})
		}
	}
	for _, from := range c.EnvFrom {
		if ref := from.ConfigMapRef; ref != nil {
			add("ConfigMap", ref.Name, ref.Optional)
		} else if ref := from.SecretRef; ref != nil {
			add("Secret", ref.Name, ref.Optional)
		}
	}
	for _, v := range c.Env {
		if _, isGiven := p.File.Env[v.Name]; isGiven || v.ValueFrom == nil {
			continue
		}
		if ref := v.ValueFrom.ConfigMapKeyRef; ref != nil {
			add("ConfigMap", ref.Name, ref.Optional)
		} else if ref := v.ValueFrom.SecretKeyRef; ref != nil {
			add("Secret", ref.Name, ref.Optional)
		}
	}
	for _, v := range p.Workload.Spec.Template.Spec.Volumes {
		isMounted := slices.ContainsFunc(c.VolumeMounts, func(m corev1.VolumeMount) bool {
			return m.Name == v.Name && p.File.Project.Files[path.Clean(m.MountPath)] == ""
		})
		switch {
		case !isMounted:
		case v.ConfigMap != nil:
			add("ConfigMap", v.ConfigMap.Name, v.ConfigMap.Optional)
		case v.Secret != nil:
			add("Secret", v.Secret.SecretName, v.Secret.Optional)
		case v.Projected != nil:
			for _, source := range v.Projected.Sources {
				if ref := source.ConfigMap; ref != nil {
					add("ConfigMap", ref.Name, ref.Optional)
				} else if ref := source.Secret; ref != nil {
					add("Secret", ref.Name, ref.Optional)
				}
			}
		}
	}
	return all
}

// provides reports whether an object exists once the manifests are installed.
func (p *Project) provides(r reference) bool {
	switch r {
	case reference{"ServiceAccount", "default"}, reference{"ConfigMap", "kube-root-ca.crt"}:
		return true
	}
	return p.has(r.kind, p.Workload.Namespace, r.name) || r.kind == "Secret" && p.makesSecret(r.name)
}
