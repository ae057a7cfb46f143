// Package webhook finds where an object says how the apiserver calls a webhook.
package webhook

import "k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

// ClientConfigs returns each clientConfig of a webhook configuration or a CRD.
// They are no copies: a change to one changes the object.
func ClientConfigs(object *unstructured.Unstructured) []map[string]any {
	var hooks []any
	switch object.GetKind() {
	case "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration":
		hooks, _ = object.Object["webhooks"].([]any)
	case "CustomResourceDefinition":
		hook, _, _ := unstructured.NestedFieldNoCopy(object.Object, "spec", "conversion", "webhook")
		hooks = []any{hook}
	}
	var configs []map[string]any
	for _, hook := range hooks {
		fields, _ := hook.(map[string]any)
		if config, ok := fields["clientConfig"].(map[string]any); ok {
			configs = append(configs, config)
		}
	}
	return configs
}
