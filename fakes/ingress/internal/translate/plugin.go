package translate

import (
	"errors"
	"fmt"

	"github.com/kong/go-kong/kong"
	kongv1 "github.com/kong/kubernetes-configuration/api/configuration/v1"
	kongv1alpha1 "github.com/kong/kubernetes-configuration/api/configuration/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"
)

// pluginsOf returns the plugins that an object of a root names in konghq.com/plugins, attached to nothing yet.
func (t *translation) pluginsOf(root, obj client.Object) ([]*Plugin, error) {
	var plugins []*Plugin
	for _, name := range annotationList(obj, "plugins") {
		var origin client.Object
		if local := Find[*kongv1.KongPlugin](t.objects, obj.GetNamespace(), name); local != nil {
			origin = local
		} else if shared := Find[*kongv1.KongClusterPlugin](t.objects, "", name); shared != nil && t.inClass(shared) {
			origin = shared
		} else {
			return nil, fmt.Errorf("referenced KongPlugin or KongClusterPlugin %q does not exist", name)
		}
		t.use(root, origin)
		plugin, err := t.plugin(origin)
		if err != nil {
			t.fail(origin, "%v", err)
			return nil, fmt.Errorf("referenced plugin %q is invalid", name)
		}
		plugins = append(plugins, plugin)
	}
	return plugins, nil
}

func (t *translation) addGlobalPlugins() {
	for _, origin := range rootsOf[*kongv1.KongClusterPlugin](t) {
		if origin.Labels["global"] != "true" {
			continue
		}
		plugin, err := t.plugin(origin)
		if err != nil {
			t.fail(origin, "%v", err)
			continue
		}
		t.Document.Plugins = append(t.Document.Plugins, plugin)
	}
}

// plugin translates a KongPlugin or a KongClusterPlugin. It sets no ID: only from
// the IDs that it derives itself does Kong see that a plugin is attached twice.
func (t *translation) plugin(origin client.Object) (*Plugin, error) {
	spec := specOf(origin)
	if len(spec.ConfigPatches) > 0 {
		return nil, errors.New("configPatches is not supported")
	}
	config := spec.Config.Raw
	if spec.ConfigFrom != nil {
		from := spec.ConfigFrom.SecretValue
		secret := Find[*corev1.Secret](t.objects, from.Namespace, from.Secret)
		if secret == nil || secret.Data[from.Key] == nil {
			return nil, fmt.Errorf("configFrom: no key %q in Secret %s/%s", from.Key, from.Namespace, from.Secret)
		}
		config = secret.Data[from.Key]
	}
	plugin := &Plugin{Plugin: kong.Plugin{
		Name: &spec.PluginName, InstanceName: optional(spec.InstanceName), Enabled: new(!spec.Disabled), Ordering: spec.Ordering,
		Protocols: kong.StringSlice(kongv1.KongProtocolsToStrings(spec.Protocols)...), Tags: tagsOf(origin),
	}}
	if yaml.Unmarshal(config, &plugin.Config) != nil {
		// The parser's message could quote the Secret.
		return nil, errors.New("the configuration is not a JSON or YAML object")
	}
	return plugin, nil
}

// specOf gives both kinds of plugin the form of the cluster-scoped one, whose references name their namespace.
func specOf(origin client.Object) *kongv1.KongClusterPlugin {
	p, ok := origin.(*kongv1.KongPlugin)
	if !ok {
		return origin.(*kongv1.KongClusterPlugin)
	}
	spec := &kongv1.KongClusterPlugin{
		PluginName: p.PluginName, InstanceName: p.InstanceName, Disabled: p.Disabled, Ordering: p.Ordering, Protocols: p.Protocols,
		Config: p.Config, ConfigPatches: make([]kongv1.NamespacedConfigPatch, len(p.ConfigPatches)),
	}
	if from := p.ConfigFrom; from != nil {
		spec.ConfigFrom = &kongv1.NamespacedConfigSource{SecretValue: kongv1.NamespacedSecretValueFromSource{
			Namespace: p.Namespace, Secret: from.SecretValue.Secret, Key: from.SecretValue.Key,
		}}
	}
	return spec
}

func (t *translation) addVaults() {
	taken := map[string]bool{}
	for _, origin := range rootsOf[*kongv1alpha1.KongVault](t) {
		spec := origin.Spec
		vault := &kong.Vault{
			ID: idOf("vault", origin.Name), Name: &spec.Backend, Prefix: &spec.Prefix, Description: optional(spec.Description), Tags: tagsOf(origin),
		}
		if err := yaml.Unmarshal(spec.Config.Raw, &vault.Config); err != nil {
			t.fail(origin, "spec.config is not an object: %v", err)
		} else if taken[spec.Prefix] {
			t.fail(origin, "spec.prefix %q is duplicate", spec.Prefix)
		} else {
			taken[spec.Prefix] = true
			t.Document.Vaults = append(t.Document.Vaults, vault)
		}
	}
}
