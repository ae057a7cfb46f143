//go:build long

package proof

import (
	"fmt"
	"slices"
	"testing"
)

// TestVerdicts runs `reconform check` on the defective operator. A row whose name has "twin" in it is
// a true bug that the rule which makes its namesake pass could hide.
func TestVerdicts(t *testing.T) {
	rows := slices.Concat(
		hiddenBugs, falseAlarms, unfinishedRuns, acceptedFindings, inputs, timers, wiring, stalls, fates, furtherInputs, operandRows,
		intentions, ownMistakes,
	)
	for _, row := range rows {
		t.Run(row.name, func(t *testing.T) {
			t.Parallel()
			row.run(t)
		})
	}
}

var (
	scalingIgnored = oneBug("update", "replicas")
	scalingRefused = outcome{verdict: "success", findings: []finding{{"advice", "update", "replicas"}}}
	nothing        = outcome{verdict: "success"}
)

var hiddenBugs = []row{{
	name: "stale-checksum", defects: "fixed-checksum", checks: "update", vary: "evictionPolicy",
	want: oneBug("update", "checksum"),
}, {
	name: "healthy-false-condition", defects: "fixed-replicas", quirks: "update-condition", checks: "update", vary: "replicas",
	want: scalingIgnored,
}, {
	name: "leftover-with-logged-error", defects: "leftover-config", quirks: "logged-error", checks: "update", vary: "metrics",
	want: oneBug("update", "exporter"),
}, {
	// The sample has the lowest value, so the rule refuses every way back to it.
	name: "one-way-rule", defects: "fixed-replicas", checks: "update", vary: "replicas",
	patches: []patch{specField("replicas", `{type: integer, default: 1, minimum: 1, maximum: 9,
		x-kubernetes-validations: [{rule: "self >= oldSelf"}]}`)},
	sample: sampleWith("replicas: 1"),
	want:   scalingIgnored,
}, {
	name: "map-order-with-generation-filter", defects: "map-order", quirks: "generation-filter", checks: "restart", vary: "service",
	want: oneBug("restart", "configmap"),
}, {
	name: "open-schema", defects: "fixed-settings", checks: "update",
	patches: []patch{specField("settings", `{type: object, x-kubernetes-preserve-unknown-fields: true}`)},
	sample:  sampleWith("settings: {maxclients: 100}"),
	want:    oneBug("update", "maxclients"),
}, {
	name: "crash-within-update", defects: "forgotten-rollout", checks: "faults", vary: "replicas",
	want: oneBug("faults", "replicas"),
}, {
	name: "crash-at-late-write", defects: "forgotten-index", checks: "faults",
	want: oneBug("faults", "demo-index"),
}, {
	name: "wedged-child", defects: "changing-selector", checks: "update", vary: "evictionPolicy",
	want: oneBug("update", "deployment"),
}, {
	name: "node-port", defects: "fixed-node-port", checks: "update",
	patches: []patch{specField("nodePort", `{type: integer, minimum: 30000, maximum: 32767}`), required("nodePort")},
	sample:  sampleWith("service: {type: NodePort}, nodePort: 30080"),
	want:    oneBug("update", "nodePort"),
}, {
	name: "behind-a-recovered-panic", defects: "first-pass-panic,fixed-replicas", checks: "update", vary: "replicas",
	want: scalingIgnored,
}, {
	name: "child-lease", defects: "unwatched-lease", checks: "drift",
	want: oneBug("drift", "lease"),
}, {
	name: "lagging-generation", defects: "lagging-status", checks: "status", vary: "replicas",
	want: oneBug("status", "observedGeneration"),
}, {
	// The schema takes any text for a quantity, and no webhook decodes it before the informer does.
	name: "undecodable-value", checks: "panic,settles,status,update", vary: "resources",
	patches: slices.Concat(withoutWebhooks, []patch{
		specField("resources", `{type: object, properties: {limits: {type: object, additionalProperties: {type: string}}}}`),
	}),
	sample: sampleWith("image: valkey/valkey, resources: {limits: {memory: 256Mi}}"),
	values: map[string][]any{"spec.resources.limits": {map[string]string{"memory": "plenty"}}},
	want:   oneBug(anyCheck, "decod|unmarshal|quantities must"),
}, {
	// The first sample is of the older version, which has no place for a field of the newer.
	name: "conversion-of-newer-field", checks: "conversion",
	patches: []patch{specField("tier", `{type: string}`)},
	sample:  "{apiVersion: example.com/v1alpha1, kind: Cache, metadata: {name: old}, spec: {size: 2}}\n---\n" + sampleWith("replicas: 2"),
	want:    oneBug("conversion", "tier"),
}, {
	// The older version drops the flag, and the newer one's default then turns it on.
	name: "conversion-of-false", checks: "conversion",
	patches: []patch{specField("persistent", `{type: boolean, default: true}`)},
	want:    oneBug("conversion", "persistent"),
}, {
	name: "deprecated-version", checks: "conversion",
	patches: []patch{specField("tier", `{type: string}`), specField("zone", `{type: string}`), deprecated},
	want:    onlyAdvice(finding{check: "conversion", word: "deprecated v1alpha1"}),
}, {
	// The older version has this field, and the webhook does not convert it.
	name: "deprecated-version-twin", checks: "conversion",
	patches: []patch{
		specField("tier", `{type: string}`), deprecated,
		{"CustomResourceDefinition", "/spec/versions/1/schema/openAPIV3Schema/properties/spec/properties/tier", `{type: string}`},
	},
	want: oneBug("conversion", "tier"),
}}

var deprecated = patch{"CustomResourceDefinition", "/spec/versions/1/deprecated", "true"}

var falseAlarms = []row{{
	name: "revision-records", quirks: "revisions,helm-releases", checks: "update", vary: "evictionPolicy",
	want: nothing,
}, {
	name: "revision-records-twin", defects: "fixed-replicas", quirks: "revisions,helm-releases", checks: "update", vary: "replicas",
	want: scalingIgnored.notBlaming("ControllerRevision|Secret"),
}, {
	name: "refusal-in-event", defects: "fixed-replicas", quirks: "refusing-event", checks: "update", vary: "replicas,evictionPolicy",
	want: scalingRefused,
}, {
	name: "refusal-in-event-twin", defects: "fixed-replicas", quirks: "routine-event", checks: "update", vary: "replicas,evictionPolicy",
	want: scalingIgnored,
}, {
	name: "refusal-in-phase", defects: "fixed-replicas", quirks: "refusing-phase", checks: "update", vary: "replicas,evictionPolicy",
	patches: phaseStatus,
	want:    scalingRefused,
}, {
	name: "refusal-in-phase-twin", defects: "fixed-replicas", quirks: "routine-phase", checks: "update", vary: "replicas,evictionPolicy",
	patches: phaseStatus,
	want:    scalingIgnored.besides("advice"),
}, {
	name: "volume-order", quirks: "appended-volume", checks: "update", vary: "metrics",
	want: nothing,
}, {
	name: "volume-order-twin", defects: "appended-args,appended-env", quirks: "appended-volume",
	checks: "update", vary: "metrics,extraArgs",
	want: outcome{
		verdict: "failure", findings: []finding{{"bug", "update", `\.args`}, {"bug", "update", `\.env`}},
	}.notBlaming("volumes"),
}, {
	// Its twin is leftover-with-logged-error.
	name: "failing-fresh-create", quirks: "uninstalled-exporter", checks: "update", vary: "metrics,replicas",
	want: nothing,
}, {
	name: "blocked-worker", quirks: "blocked-worker", checks: "update", vary: "replicas,evictionPolicy",
	want: nothing,
}, {
	name: "default-pull-policy", quirks: "kept-pull-policy", checks: "update", vary: "image",
	sample: sampleWith("image: valkey/valkey"),
	want:   nothing,
}, {
	name: "default-pull-policy-twin", defects: "fixed-pull-policy", checks: "update",
	patches: []patch{specField("imagePullPolicy", `{type: string, default: Always, enum: [Always, IfNotPresent]}`)},
	sample:  sampleWith("image: valkey/valkey, imagePullPolicy: Always"),
	want:    oneBug("update", "imagePullPolicy"),
}, {
	name: "immutable-config", quirks: "immutable-config", checks: "update", vary: "evictionPolicy",
	want: outcome{verdict: "success", findings: []finding{{"advice", "update", "configmap"}}},
}, {
	// One update brings both differences, and only that of the ConfigMap is excused.
	name: "immutable-config-twin", defects: "fixed-checksum", quirks: "immutable-config", checks: "update", vary: "evictionPolicy",
	want: oneBug("update", "checksum").besides("advice"),
}, {
	name: "finished-in-state", quirks: "succeeded-job", checks: "panic,drift,update", vary: "evictionPolicy",
	patches: phaseStatus,
	want:    outcome{verdict: "success|partial"},
}, {
	name: "finished-in-phase", quirks: "completed-job", checks: "panic,drift,update", vary: "evictionPolicy",
	patches: phaseStatus,
	want:    outcome{verdict: "success|partial"},
}, {
	name: "finished-twin", defects: "fixed-replicas", quirks: "completed-rollout", checks: "update", vary: "replicas",
	patches: phaseStatus,
	want:    scalingIgnored,
}}

var unfinishedRuns = []row{{
	name: "waits-for-object", quirks: "required-settings", checks: "panic,update", vary: "replicas",
	want: outcome{verdict: "incomplete", incomplete: "site-settings"}.besides("unproven"),
}, {
	name: "waits-for-operand", quirks: "answering-operand", checks: "update", vary: "replicas,evictionPolicy,extraArgs",
	want: outcome{verdict: "partial", findings: []finding{{"unproven", anyCheck, `(?s)\.svc.*operands:\s+- image: "\*\w+:\*"\s+command: \[PROGRAM`}}},
}, {
	name: "waits-for-operand-twin", defects: "cleanup,lfu-panic", quirks: "answering-operand",
	checks: "cleanup,panic", vary: "evictionPolicy",
	want: outcome{
		verdict: "failure", findings: []finding{{"bug", "cleanup", "ClusterRole"}, {"bug", "panic", "readMetricsPort"}},
	}.besides("unproven"),
}, {
	// It misses an object and a host too, but calls the Cache ready.
	name: "waits-for-nothing-twin", defects: "fixed-replicas", quirks: "optional-settings,unreachable-vendor",
	checks: "update", vary: "replicas",
	want: scalingIgnored,
}, {
	name: "part-of-the-plan", checks: "update", vary: "image", budget: "15s",
	values: map[string][]any{"spec.image": images(2000)},
	want:   outcome{verdict: "partial"},
}, {
	name: "failing-webhook", defects: "failing-webhook", checks: "update", vary: "evictionPolicy",
	patches: []patch{validatingAt("/validate-quota")},
	want:    outcome{verdict: "partial|failure|incomplete"}.besides("bug", "unproven"),
}}

var acceptedFindings = []row{{
	name: "accepted-leak", accepted: "cleanup", defects: "cleanup,ownerless-secret", checks: "cleanup",
	want: outcome{verdict: "failure", findings: []finding{{"known", "cleanup", "ClusterRole"}, {"bug", "cleanup", "Secret"}}},
}, {
	name: "accepted-exit", accepted: "lfu-exit", defects: "lfu-exit,noeviction-exit", checks: "panic", vary: "evictionPolicy",
	want: outcome{verdict: "failure", findings: []finding{{"known", "panic", "tune_frequency"}, {"bug", "panic", "limit_memory"}}},
}, {
	// The second panic is the twin: it has the same message, and is in the same file.
	name: "accepted-panic-moves", accepted: "lfu-panic", defects: "lfu-panic,noeviction-panic", checks: "panic", vary: "evictionPolicy",
	program: withCommentAbovePanics,
	want:    outcome{verdict: "failure", findings: []finding{{"known", "panic", "readMetricsPort"}, {"bug", "panic", "readPasswordName"}}},
}, {
	name: "kept-case-is-refused", defects: "fixed-replicas", checks: "update", vary: "replicas",
	patches: []patch{specField("team", `{type: string}`), required("team")},
	sample:  sampleWith("replicas: 2, team: storage"),
	ignore:  "team",
	want:    scalingIgnored,
	cases: []keptCase{
		// The field is renamed, and the bug is still there.
		{patches: []patch{specField("ownerTeam", `{type: string}`), required("ownerTeam")}, exit: 1, says: `spec\.(owner)?team`},
		// To refuse the very update that was ignored is a fix.
		{exit: 0, patches: []patch{
			specField("team", `{type: string}`),
			specField("replicas", `{type: integer, default: 1, x-kubernetes-validations: [{rule: "self == oldSelf"}]}`),
		}},
	},
}}

var inputs = []row{{
	// The variants of this sample are tried with one server, and then the field has no effect.
	name: "slim-variants", quirks: "server-files,args-of-clusters", checks: "effect", vary: "extraArgs,evictionPolicy",
	sample: sampleWith("replicas: 9"),
	want:   nothing,
}, {
	name: "slim-variants-twin", defects: "first-server-only", checks: "update", vary: "evictionPolicy",
	sample: sampleWith("replicas: 9"),
	want:   oneBug("update", "demo-file-"),
}, {
	// The field that has no effect is the twin.
	name: "sample-with-secret", defects: "effect", quirks: "required-licence", checks: "effect", vary: "replicas,evictionPolicy,extraArgs",
	patches: licenceField,
	sample:  sampleWith("licenceSecretRef: {name: licence}") + licenceIn(""),
	want:    outcome{verdict: "success|partial", findings: []finding{{"advice", "effect", "extraArgs"}}},
	// A case that had lost the Secret would never get to the field, and would go on failing.
	cases: []keptCase{{patches: licenceField, fixed: true, exit: 0}},
}, {
	name: "reference-with-namespace", defects: "fixed-replicas", quirks: "required-licence", checks: "update", vary: "replicas",
	patches: licenceField,
	sample: `{apiVersion: example.com/v1, kind: Cache, metadata: {name: demo, namespace: shop},
  spec: {replicas: 2, licenceSecretRef: {name: licence, namespace: shop}}}` + licenceIn("shop"),
	ignore: "licenceSecretRef",
	want:   scalingIgnored,
}, {
	// The operator's own default for logLevel is notice. logFormat, which it never reads, is the twin.
	name: "built-in-default", quirks: "log-level", checks: "effect",
	patches: []patch{
		specField("logLevel", `{type: string, enum: [notice, debug]}`),
		specField("logFormat", `{type: string, enum: [text, json]}`),
	},
	want: outcome{verdict: "success", findings: []finding{{"advice", "effect", "logFormat"}}},
}}

var (
	phaseStatus = []patch{
		schemaField("status", "phase", `{type: string}`),
		schemaField("status", "state", `{type: string}`),
		schemaField("status", "message", `{type: string}`),
	}
	licenceField = []patch{
		specField("licenceSecretRef", `{type: object, required: [name], properties: {name: {type: string}, namespace: {type: string}}}`),
		required("licenceSecretRef"),
	}
)

// licenceIn is a further document for a sample's file, with the Secret that the quirk required-licence needs.
func licenceIn(namespace string) string {
	const secret = `{apiVersion: v1, kind: Secret, metadata: {name: licence, namespace: %q}, stringData: {entitlement.v2: granted}}`
	return fmt.Sprintf("\n---\n"+secret, namespace)
}

// images makes a plan that no machine gets through within a short budget.
func images(n int) (values []any) {
	for tag := range n {
		values = append(values, fmt.Sprint("valkey/valkey:", tag))
	}
	return values
}
