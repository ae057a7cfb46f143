package translate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kong/go-kong/kong"
	kongv1 "github.com/kong/kubernetes-configuration/api/configuration/v1"
	kongv1beta1 "github.com/kong/kubernetes-configuration/api/configuration/v1beta1"
	corev1 "k8s.io/api/core/v1"
)

// credentialType says how a Secret with some konghq.com/credential label becomes a credential.
type credentialType struct {
	// identity is the field that the Secret must have. Unless it is shared, no two credentials may agree on it.
	identity string
	shared   bool
	others   []string
	list     func(*Consumer) *[]Credential
}

var credentialTypes = map[string]credentialType{
	"key-auth":   {identity: "key", list: func(c *Consumer) *[]Credential { return &c.KeyAuth }},
	"basic-auth": {identity: "username", others: []string{"password"}, list: func(c *Consumer) *[]Credential { return &c.BasicAuth }},
	"hmac-auth":  {identity: "username", others: []string{"secret"}, list: func(c *Consumer) *[]Credential { return &c.HMACAuth }},
	"jwt":        {identity: "key", others: []string{"secret", "algorithm", "rsa_public_key"}, list: func(c *Consumer) *[]Credential { return &c.JWT }},
	"acl":        {identity: "group", shared: true, list: func(c *Consumer) *[]Credential { return &c.ACLs }},
}

// identity is what one credential claims for itself.
type identity struct{ credentialType, value string }

// consumerDraft is a consumer with all that goes with it, not yet in the document.
type consumerDraft struct {
	origin   *kongv1.KongConsumer
	consumer *Consumer
	plugins  []*Plugin
	claims   []claim
}

type claim struct {
	identity
	secret *corev1.Secret
}

// addConsumers keeps out the duplicates that Kong would reject without naming an entity: credentials and custom IDs.
func (t *translation) addConsumers() {
	var drafts []*consumerDraft
	claims := map[identity]int{}
	for _, origin := range rootsOf[*kongv1.KongConsumer](t) {
		draft, err := t.draftConsumer(origin)
		if err != nil {
			t.fail(origin, "%v", err)
			continue
		}
		drafts = append(drafts, draft)
		for _, c := range draft.claims {
			claims[c.identity]++
		}
	}
	customIDs := map[string]bool{}
	for _, draft := range drafts {
		conflicts := slices.DeleteFunc(draft.claims, func(c claim) bool { return claims[c.identity] == 1 })
		for _, c := range conflicts {
			index := fmt.Sprintf("%s on '%s'", c.credentialType, credentialTypes[c.credentialType].identity)
			t.fail(draft.origin, "Consumer has conflicting credentials: conflict detected in %q index", index)
			t.fail(c.secret, "Secret has conflicting credential: conflict detected in %q index", index)
		}
		if len(conflicts) > 0 {
			continue
		}
		if id := draft.origin.CustomID; id != "" && customIDs[id] {
			t.fail(draft.origin, "custom_id %q belongs to an older consumer", id)
			continue
		}
		customIDs[draft.origin.CustomID] = true
		t.Document.Consumers = append(t.Document.Consumers, draft.consumer)
		t.Document.Plugins = append(t.Document.Plugins, draft.plugins...)
	}
}

// draftConsumer leaves out a bad credential or group, which only narrows what the consumer may do. A missing plugin could widen it, and is an error.
func (t *translation) draftConsumer(origin *kongv1.KongConsumer) (*consumerDraft, error) {
	plugins, err := t.pluginsOf(origin, origin)
	if err != nil {
		return nil, err
	}
	draft := &consumerDraft{origin: origin, plugins: plugins, consumer: &Consumer{Consumer: kong.Consumer{
		ID: idOf("consumer", origin.Namespace, origin.Name), Username: optional(origin.Username), CustomID: optional(origin.CustomID), Tags: tagsOf(origin),
	}}}
	for _, plugin := range plugins {
		plugin.Consumer = *draft.consumer.ID
	}
	for _, name := range origin.Credentials {
		if err := t.addCredential(draft, name); err != nil {
			t.fail(origin, "credential %q failure: %v", name, err)
		}
	}
	for _, name := range origin.ConsumerGroups {
		group := Find[*kongv1beta1.KongConsumerGroup](t.objects, origin.Namespace, name)
		if group == nil || !t.inClass(group) {
			t.fail(origin, "nonexistent consumer group: \"KongConsumerGroup %s/%s not found\"", origin.Namespace, name)
			continue
		}
		t.use(origin, group)
		draft.consumer.Groups = append(draft.consumer.Groups, &kong.ConsumerGroup{Name: groupName(group)})
	}
	return draft, nil
}

//nolint:staticcheck // The messages are Kong Ingress Controller's, capitals included.
func (t *translation) addCredential(draft *consumerDraft, name string) error {
	namespace := draft.origin.Namespace
	secret := Find[*corev1.Secret](t.objects, namespace, name)
	if secret == nil {
		return fmt.Errorf("Failed to fetch secret: Secret %s/%s not found", namespace, name)
	}
	t.use(draft.origin, secret)
	label, labelled := secret.Labels["konghq.com/credential"]
	if !labelled {
		return fmt.Errorf("could not load credential from Secret: Secret %s/%s used as credential, but lacks konghq.com/credential label", namespace, name)
	}
	kind, known := credentialTypes[label]
	if !known {
		return fmt.Errorf("failed to provision credential: unsupported credential type: %q", label)
	}
	value := string(secret.Data[kind.identity])
	if value == "" {
		return fmt.Errorf("failed to provision credential: %s is invalid: no %s", label, kind.identity)
	}
	credential := Credential{"id": idOf("credential", namespace, draft.origin.Name, name), "tags": tagsOf(secret), kind.identity: value}
	for _, field := range kind.others {
		if data, ok := secret.Data[field]; ok {
			credential[field] = string(data)
		}
	}
	list := kind.list(draft.consumer)
	*list = append(*list, credential)
	if !kind.shared {
		draft.claims = append(draft.claims, claim{identity{label, value}, secret})
	}
	return nil
}

func (t *translation) addConsumerGroups() {
	for _, group := range rootsOf[*kongv1beta1.KongConsumerGroup](t) {
		t.Document.ConsumerGroups = append(t.Document.ConsumerGroups,
			&kong.ConsumerGroup{ID: idOf("group", group.Namespace, group.Name), Name: groupName(group), Tags: tagsOf(group)})
	}
}

func groupName(group *kongv1beta1.KongConsumerGroup) *string {
	return new(cmp.Or(group.Spec.Name, group.Name))
}
