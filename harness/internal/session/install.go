package session

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/apiclient"
	"github.com/reconform/reconform/harness/internal/subject"
)

// install applies the subject file's manifests and RBAC files, before the first start.
func (c *controller) install(ctx context.Context, values subject.Values) error {
	file, s := c.process.subject, c.session
	if c.installed || file.Manifests == "" && file.ServiceAccount == nil {
		return nil
	}
	text, err := file.Render(file.Manifests, values)
	if err != nil {
		return err
	}
	client, err := s.Client("")
	if err != nil {
		return err
	}
	if err := applyAll(ctx, client, []byte(text), s.Namespace); err != nil {
		return fmt.Errorf("manifests: %w", err)
	}
	if account := file.ServiceAccount; account != nil {
		if err := s.hub.InstallRBAC(ctx, file, s.Namespace); err != nil {
			return err
		}
	}
	c.installed = true
	return nil
}

// InstallRBAC applies the RBAC files of a subject's ServiceAccount. Other
// sessions may depend on what they hold, so it is never removed.
func (h *Hub) InstallRBAC(ctx context.Context, file *subject.Subject, namespace string) error {
	client := h.main().Direct
	if own := file.ServiceAccount.Namespace; own != "" {
		namespace = own
		if err := client.Apply(ctx, apiclient.Namespace(own), ""); err != nil {
			return err
		}
	}
	for _, path := range file.ServiceAccount.RBAC {
		text, err := os.ReadFile(file.Path(path))
		if err == nil {
			err = applyAll(ctx, client, text, namespace)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return nil
}

func applyAll(ctx context.Context, client *apiclient.Client, text []byte, namespace string) error {
	objects, err := apiclient.Parse(text)
	if err != nil {
		return err
	}
	for _, object := range objects {
		if err := client.Apply(ctx, object, namespace); err != nil {
			return err
		}
	}
	return nil
}

// registerWebhooks registers the subject's webhooks for the session's namespace,
// before the first start, and notes their ports at each start.
func (p *provider) registerWebhooks() error {
	c, s := p.c, p.c.session
	for i, hook := range c.process.subject.Webhooks {
		port, err := hook.Port, error(nil)
		if port == 0 {
			port, err = p.Port("webhook")
		}
		if err == nil {
			port, err = p.hostPort(port)
		}
		if err != nil {
			return err
		}
		if i < len(c.unregister) {
			continue
		}
		configuration, err := webhookConfiguration(hook, s.Namespace+"-"+c.process.Name+"-"+strconv.Itoa(i), s.Namespace, port, s.hub.credentials.Certificate)
		if err != nil {
			return err
		}
		client := s.hub.main().Direct
		resource, _, err := client.Locate(p.ctx, configuration.GroupVersionKind(), "")
		if err == nil {
			err = client.Apply(p.ctx, configuration, "")
		}
		if err != nil {
			return fmt.Errorf("webhooks: %w", err)
		}
		c.unregister = append(c.unregister, func() {
			// One that stays selects a namespace that is not used again.
			_ = client.Resource(resource).Delete(s.hub.ctx, configuration.GetName(), metav1.DeleteOptions{})
		})
	}
	return nil
}

func webhookConfiguration(hook subject.Webhook, name, namespace string, port int, authority []byte) (*unstructured.Unstructured, error) {
	kind := "ValidatingWebhookConfiguration"
	if hook.Type == "mutating" {
		kind = "MutatingWebhookConfiguration"
	}
	versions := hook.AdmissionReviewVersions
	if len(versions) == 0 {
		versions = []string{"v1"}
	}
	text, err := json.Marshal(map[string]any{
		"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": map[string]string{"name": name},
		"webhooks": []map[string]any{{
			"name": "subject.reconform.test", "rules": hook.Rules, "admissionReviewVersions": versions, "sideEffects": "None",
			"clientConfig":      map[string]any{"url": fmt.Sprintf("https://127.0.0.1:%d%s", port, cmp.Or(hook.Path, "/")), "caBundle": authority},
			"namespaceSelector": metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: namespace}},
		}},
	})
	if err != nil {
		return nil, err
	}
	configuration := &unstructured.Unstructured{}
	return configuration, configuration.UnmarshalJSON(text)
}
