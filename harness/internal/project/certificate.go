package project

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"github.com/reconform/reconform/fakes/certmanager"
	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/base/certificate"
	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/cluster/services"
	"github.com/reconform/reconform/harness/internal/project/kubelet"
)

var certificateName = regexp.MustCompile(`cert|tls`)

// provideCertificate stands in for whoever gives the operator its serving certificate, if the manifests do
// not say: an installer, a platform or a hook's Job. An operator that makes its own overwrites this one.
func (p *Project) provideCertificate(c *corev1.Container) error {
	cert, key, err := certificate.SelfSigned("*."+p.Workload.Namespace+".svc", "*."+p.Workload.Namespace+".svc.cluster.local")
	if err != nil {
		return err
	}
	files := map[string][]byte{"tls.crt": cert, "tls.key": key, "ca.crt": cert}
	secrets, atDefaultDir := certificatesOf(p.Workload, c)
	for _, server := range p.WebhookServers {
		more, _ := certificatesOf(server.workload, server.container)
		secrets = append(secrets, more...)
	}
	added, mounted := false, len(secrets) > 0
	for _, s := range secrets {
		if !ptr.Deref(s.Optional, false) && !p.makesSecret(s.SecretName) {
			if err := p.addSecret(s, files); err != nil {
				return err
			}
			added = true
		}
	}
	if !atDefaultDir {
		p.Container.ServingCert = files
	}
	for _, o := range p.Manifests {
		for _, hook := range services.HooksOf(o.Unstructured) {
			switch {
			case hook.HasCA():
			case p.CertManager && certmanager.Injects(o) && !added, !added && (atDefaultDir || mounted):
				hook.SetCA(nil) // The apiserver refuses a CRD with a placeholder.
			default:
				hook.SetCA(cert)
			}
		}
	}
	return nil
}

// certificatesOf lists the Secrets that a container mounts and that look like certificates.
// atDefaultDir says that some volume is where controller-runtime looks for one.
func certificatesOf(w *kubelet.Workload, c *corev1.Container) (secrets []*corev1.SecretVolumeSource, atDefaultDir bool) {
	for _, m := range c.VolumeMounts {
		for _, volume := range w.Spec.Template.Spec.Volumes {
			if volume.Name != m.Name {
				continue
			}
			target := path.Clean(m.MountPath)
			atDefaultDir = atDefaultDir || strings.HasPrefix(target+"/", kubelet.DefaultCertDir+"/") ||
				volume.EmptyDir == nil && strings.HasPrefix(kubelet.DefaultCertDir, target+"/")
			if s := volume.Secret; s != nil && certificateName.MatchString(s.SecretName+volume.Name+target) {
				secrets = append(secrets, s)
			}
		}
	}
	return secrets, atDefaultDir
}

// makesSecret reports whether installing the manifests brings about a Secret in the operator's namespace.
func (p *Project) makesSecret(name string) bool {
	return p.has("Secret", p.Workload.Namespace, name) || p.CertManager && slices.ContainsFunc(p.Manifests, func(o manifest.Object) bool {
		secretName, _, _ := unstructured.NestedString(o.Object, "spec", "secretName")
		return o.GetAPIVersion() == certmanager.Group+"/v1" && secretName == name && o.GetNamespace() == p.Workload.Namespace
	})
}

func (p *Project) addSecret(volume *corev1.SecretVolumeSource, files map[string][]byte) error {
	// Besides the usual keys, it has those under which the hook Jobs of many charts store a certificate.
	data := map[string][]byte{"cert": files["tls.crt"], "key": files["tls.key"], "ca": files["ca.crt"]}
	maps.Copy(data, files)
	for _, item := range volume.Items {
		if data[item.Key] = files["tls.crt"]; strings.Contains(item.Key, "key") {
			data[item.Key] = files["tls.key"]
		}
	}
	secret, err := apiclient.From(&corev1.Secret{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"},
		ObjectMeta: metav1.ObjectMeta{Namespace: p.Workload.Namespace, Name: volume.SecretName}, Data: data,
	})
	if err == nil {
		p.add(secret)
		p.notef("nothing in the manifests makes Secret %s, so it gets a certificate from reconform", volume.SecretName)
	}
	return err
}
