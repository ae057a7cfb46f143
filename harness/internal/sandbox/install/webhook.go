package install

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
)

// Webhook is a webhook of a subject file, as it serves one sandbox.
type Webhook struct {
	subject.Webhook
	// Name is that of its configuration, and Namespace is the sandbox's.
	Name, Namespace string
	// HostPort is where the apiserver reaches it on 127.0.0.1.
	HostPort int
	// Authority has signed its certificate.
	Authority []byte
}

// Register points the apiserver at the webhook, for the sandbox's requests alone, until remove is called.
func (w Webhook) Register(ctx context.Context, client *apiclient.Client) (remove func(context.Context), err error) {
	configuration, err := w.configuration()
	if err != nil {
		return nil, err
	}
	resource, _, err := client.Locate(ctx, configuration.GroupVersionKind(), "")
	if err == nil {
		err = client.Apply(ctx, configuration, "")
	}
	return func(ctx context.Context) {
		// One that stays selects a namespace that is not used again.
		_ = client.Resource(resource).Delete(ctx, w.Name, metav1.DeleteOptions{})
	}, err
}

func (w Webhook) configuration() (*unstructured.Unstructured, error) {
	kind := "ValidatingWebhookConfiguration"
	if w.Type == "mutating" {
		kind = "MutatingWebhookConfiguration"
	}
	// A mutating webhook has all the fields of a validating one.
	hook := admissionv1.ValidatingWebhook{
		Name: "subject.reconform.test", AdmissionReviewVersions: w.AdmissionReviewVersions, SideEffects: new(admissionv1.SideEffectClassNone),
		ClientConfig:      admissionv1.WebhookClientConfig{URL: new(fmt.Sprintf("https://127.0.0.1:%d%s", w.HostPort, cmp.Or(w.Path, "/"))), CABundle: w.Authority},
		NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: w.Namespace}},
		// The selector lets every cluster-scoped object through. Such an object is the sandbox's if its request or its name says so.
		MatchConditions: []admissionv1.MatchCondition{{Name: "own-sandbox", Expression: fmt.Sprintf(
			`request.?namespace.orValue("") != "" || %[1]q in request.userInfo.?extra[?%[2]q].orValue([]) || request.?name.orValue("").contains(%[1]q)`,
			w.Namespace, tap.SandboxKey)}},
	}
	if len(hook.AdmissionReviewVersions) == 0 {
		hook.AdmissionReviewVersions = []string{"v1"}
	}
	rules, err := json.Marshal(w.Rules)
	if err == nil {
		err = json.Unmarshal(rules, &hook.Rules)
	}
	if err != nil {
		return nil, err
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&admissionv1.ValidatingWebhookConfiguration{
		TypeMeta:   metav1.TypeMeta{APIVersion: admissionv1.SchemeGroupVersion.String(), Kind: kind},
		ObjectMeta: metav1.ObjectMeta{Name: w.Name}, Webhooks: []admissionv1.ValidatingWebhook{hook},
	})
	return &unstructured.Unstructured{Object: content}, err
}
