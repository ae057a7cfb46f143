//go:build long

package proof

import (
	"fmt"
	"slices"
	"strings"
)

// The rows of this file are about what operators commonly intend, and about failures that come of this cluster or of made-up inputs.

var (
	versionField = []patch{specField("version", `{type: string, enum: ["7.2.0", "8.1.0"]}`), required("version")}

	noEviction = map[string][]any{"spec.evictionPolicy": {"noeviction"}}

	diskField      = []patch{specField("disk", `{type: string}`)}
	inOneNamespace = []patch{{"ValidatingWebhookConfiguration", "/webhooks/0/namespaceSelector",
		`{matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [default]}]}`}}
	mayClaim = []patch{
		{"ClusterRole", "/rules/-", `{apiGroups: [""], resources: [persistentvolumeclaims], verbs: [get, list, watch, create, update]}`},
	}
	mayReplace    = []patch{{"ClusterRole", "/rules/-", `{apiGroups: [apps], resources: [deployments], verbs: [delete]}`}}
	mayWatchNodes = []patch{{"ClusterRole", "/rules/-", `{apiGroups: [""], resources: [nodes], verbs: [list, watch]}`}}

	// profileOfCache is a kind that names the Cache it belongs to.
	profileOfCache = strings.Replace(profileCRD, "properties: {level:", "required: [cacheName], properties: {cacheName: {type: string}, level:", 1)
)

const profileSample = "\n---\n{apiVersion: example.com/v1, kind: CacheProfile, metadata: {name: small}, spec: {cacheName: demo, level: low}}"

const profileStub = "\n---\n{apiVersion: example.com/v1, kind: CacheProfile, metadata: {name: made-by-the-operator}}"

func onlyAdvice(findings ...finding) outcome {
	for i := range findings {
		findings[i].level = "advice"
	}
	return outcome{verdict: "success", findings: findings}
}

var intentions = []row{{
	name: "single-run", quirks: "single-run", checks: "update,drift", vary: "evictionPolicy",
	want: onlyAdvice(finding{check: "update", word: "already started"}).besides("advice"),
}, {
	name: "single-run-twin", defects: "servers-started-once", checks: "update", vary: "replicas",
	want: scalingIgnored,
}, {
	name: "scaled-run", quirks: "scaled-run", checks: "update", vary: "replicas",
	want: onlyAdvice(finding{check: "update", word: "already started"}),
}, {
	name: "scaled-run-twin", defects: "stale-hosts", checks: "update", vary: "replicas",
	want: oneBug("update", "hosts"),
}, {
	name: "finished-within-fault", quirks: "late-peers,completed-job", checks: "faults", patches: phaseStatus,
	want: outcome{verdict: "success|partial"},
}, {
	name: "finished-within-fault-twin", defects: "forgotten-peers", quirks: "completed-job", checks: "faults", patches: phaseStatus,
	want: oneBug("faults", "demo-peers is missing"),
}, {
	name: "kept-credentials", defects: "ownerless-secret", quirks: "data-volume", checks: "cleanup", patches: mayClaim,
	want: onlyAdvice(finding{check: "cleanup", word: "Secret"}),
}, {
	name: "kept-credentials-twin", defects: "ownerless-secret", checks: "cleanup",
	want: oneBug("cleanup", "Secret"),
}, {
	name: "shared-account", quirks: "shared-account", checks: "cleanup,drift",
	want: onlyAdvice(finding{check: "cleanup", word: "ServiceAccount"}, finding{check: "drift", word: "ServiceAccount"}),
}, {
	name: "shared-account-twin", defects: "ownerless-account", checks: "cleanup,drift",
	want: outcome{verdict: "failure", findings: []finding{{"bug", "cleanup", "ServiceAccount"}, {"bug", "drift", "ServiceAccount"}}},
}, {
	// Its twins are kept-credentials-twin and shared-account-twin.
	name: "shared-catalog", quirks: "shared-catalog", checks: "cleanup",
	want: onlyAdvice(finding{check: "cleanup", word: "ConfigMap catalog"}),
}, {
	name: "no-downgrade", quirks: "no-downgrade", checks: "update", patches: versionField, sample: sampleWith(`version: "8.1.0"`),
	want: onlyAdvice(finding{check: "update", word: "older version"}),
}, {
	name: "no-downgrade-twin", defects: "fixed-version", checks: "update", patches: versionField, sample: sampleWith(`version: "8.1.0"`),
	want: oneBug("update", "image").besides("advice"),
}, {
	name: "preset", quirks: "preset-policy", checks: "update", vary: "evictionPolicy", values: noEviction,
	want: onlyAdvice(finding{check: "update", word: "replaces it in a fresh create"}),
}, {
	name: "preset-twin", defects: "fixed-replicas", quirks: "preset-policy", checks: "update", vary: "evictionPolicy,replicas",
	values: noEviction,
	want:   scalingIgnored.besides("advice"),
}, {
	name: "kept-password", quirks: "kept-password", checks: "update", vary: "metrics",
	want: onlyAdvice(finding{check: "update", word: "Secret"}),
}, {
	name: "kept-password-twin", defects: "leftover-password", checks: "update", vary: "metrics",
	want: oneBug("update", "Secret"),
}, {
	// Its twin is final-backup-twin.
	name: "final-flush", quirks: "final-flush", checks: "ownership",
	want: onlyAdvice(finding{check: "ownership", word: "being deleted"}),
}, {
	// Its twin is quoted-value-twin.
	name: "verbatim-settings", quirks: "verbatim-settings", checks: "wiring", vary: "service",
	want: onlyAdvice(finding{check: "wiring", word: "without quoting"}),
}, {
	name: "internal-kind", quirks: "trusted-profile", checks: "panic", crd: profileOfCache, patches: profileField,
	want: outcome{verdict: "success|partial", findings: []finding{{"advice", "panic", "no sample of this kind"}}},
}, {
	name: "internal-kind-twin", quirks: "trusted-profile", checks: "panic", crd: profileOfCache, patches: profileField,
	sample: sampleWith("replicas: 1") + profileSample,
	want:   oneBug("panic", "interface conversion"),
}, {
	name: "stub-of-internal-kind", quirks: "owned-profile", checks: "stall", crd: profileCRD, patches: profileField,
	sample: sampleWith("replicas: 1") + profileStub,
	want:   outcome{verdict: "success|partial"}.besides("advice"),
}, {
	name: "stub-of-internal-kind-twin", quirks: "owned-profile", checks: "stall", crd: profileOfCache, patches: profileField,
	sample: sampleWith("replicas: 1") + profileSample,
	want:   oneBug("stall", "the profile"),
}, {
	name: "installed-account", quirks: "named-account", checks: "wiring", keepsRole: true,
	want: outcome{verdict: "partial", findings: []finding{{"advice", "wiring", "cache-servers"}}},
}, {
	name: "installed-account-twin", quirks: "named-account", checks: "wiring",
	want: oneBug("wiring", "cache-servers"),
}}

var ownMistakes = []row{{
	// Nothing tells that the field names a claim, so none is created.
	name: "claim-once-named", quirks: "kept-claim", checks: "wiring", patches: diskField,
	want: nothing,
}, {
	// It is still a bug of the update.
	name: "claim-once-named-twin", quirks: "kept-claim", checks: "wiring,update", patches: []patch{specField("existingClaim", `{type: string}`)},
	want: oneBug("update", "volumes"),
}, {
	name: "started-operand", quirks: "started-operand", checks: "update", vary: "replicas",
	want: outcome{verdict: "partial", findings: []finding{{"unproven", anyCheck, `\.svc`}}},
}, {
	// It polls and has no conditions either, but has never tried to reach its operand.
	name: "started-operand-twin", defects: "fixed-replicas", quirks: "completed-rollout,resync-30s", checks: "update", vary: "replicas",
	patches: phaseStatus,
	want:    scalingIgnored,
}, {
	name: "cure-while-waiting", quirks: "answering-operand,new-tickets", checks: "restart",
	want: outcome{verdict: "partial", findings: []finding{{"unproven", anyCheck, "only reconciles again"}}},
}, {
	name: "cure-while-waiting-twin", defects: "map-order", quirks: "answering-operand,generation-filter", checks: "restart", vary: "service",
	want: oneBug("restart", "configmap").besides("unproven"),
}, {
	name: "awaited-pod", quirks: "awaited-pod", checks: "restart",
	want: outcome{verdict: "partial", findings: []finding{{"unproven", anyCheck, "the result of a Pod"}}},
}, {
	name: "awaited-pod-twin", defects: "pod-each-time", checks: "restart",
	want: oneBug("restart", "pods"),
}, {
	// Its twin is waits-for-operand-twin, whose finalizer runs.
	name: "busy-worker", quirks: "busy-worker", checks: "cleanup",
	want: outcome{verdict: "partial"}.besides("unproven"),
}, {
	name: "unready-fresh-create", quirks: "service-once-ready", checks: "update", patches: slices.Concat(diskField, phaseStatus),
	want: outcome{verdict: "success|partial"}.besides("unproven"),
}, {
	name: "unready-fresh-create-twin", defects: "leftover-config", quirks: "service-once-ready", checks: "update", vary: "metrics",
	patches: phaseStatus,
	want:    oneBug("update", "exporter"),
}, {
	// Its twin is harmless-error-twin.
	name: "failing-sample", quirks: "missing-operator", checks: "stall", vary: "replicas",
	want: outcome{verdict: "incomplete", incomplete: "keeps logging: the coordinator is switched off"},
}, {
	name: "made-up-secret", quirks: "typed-password", checks: "stall", vary: "passwordSecret",
	values: map[string][]any{"spec.passwordSecret": {map[string]string{"name": "login", "key": "password"}}},
	want:   outcome{verdict: "success"}.besides("advice"),
}, {
	name: "made-up-secret-twin", defects: "stall", checks: "stall", vary: "evictionPolicy",
	sample: sampleWith("passwordSecret: {name: login, key: password}"),
	want:   oneBug("stall", "count no accesses"),
}, {
	// The webhook refuses a request above the limit, but only in one namespace.
	name: "webhook-of-one-namespace", defects: "silent-rejection", checks: "status", vary: "resources", patches: inOneNamespace,
	values: map[string][]any{"spec.resources.requests": {map[string]string{"memory": "8Gi"}}},
	want:   nothing,
}, {
	name: "webhook-of-one-namespace-twin", defects: "silent-rejection", checks: "stall", vary: "metrics", patches: inOneNamespace,
	want: oneBug("stall", "prometheus-exporter"),
}, {
	name: "stray-service", quirks: "stray-service", checks: "stall", vary: "metrics",
	want: onlyAdvice(finding{check: "stall", word: "goes on without"}),
}, {
	name: "stray-service-twin", defects: "nameless-service", checks: "stall", vary: "metrics",
	want: oneBug("stall", "keeps rejecting"),
}, {
	// Kubernetes rejects the new selector.
	name: "foreign-workload", quirks: "any-deployment", checks: "ownership",
	want: outcome{verdict: "success"}.besides("advice"),
}, {
	name: "foreign-workload-twin", defects: "replaced-deployment", checks: "ownership", patches: mayReplace,
	want: oneBug("ownership", "takes a Deployment").besides("advice"),
}, {
	name: "node-heartbeat", defects: "drift", quirks: "woken-by-nodes", checks: "drift", patches: mayWatchNodes,
	want: nothing,
}, {
	name: "node-heartbeat-twin", defects: "drift,filtered-nodes", checks: "drift", patches: mayWatchNodes,
	want: oneBug("drift", "Service"),
}, {
	// The case would otherwise fail on the companion, with the bug and without.
	name: "unserved-companion", defects: "fixed-replicas", quirks: "required-licence", checks: "update", vary: "replicas",
	patches: licenceField, ignore: "licenceSecretRef",
	sample: sampleWith("replicas: 2, licenceSecretRef: {name: licence}") + routes(0, 9) + licenceIn("") + routes(9, 18),
	want:   scalingIgnored,
	cases:  []keptCase{{patches: licenceField, exit: 1, says: "replicas"}, {patches: licenceField, fixed: true, exit: 0}},
}}

// routes are further documents for a sample's file, of a kind that nobody serves. It takes many to outlast the shrinking.
func routes(from, to int) (documents string) {
	for i := from; i < to; i++ {
		documents += fmt.Sprintf("\n---\n{apiVersion: proxy.example.org/v1, kind: Route, metadata: {name: route-%d}}", i)
	}
	return documents
}
