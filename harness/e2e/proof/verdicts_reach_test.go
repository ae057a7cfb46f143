//go:build long

package proof

// The rows of this file are about how the children fit together, what befalls them, and inputs beyond one field of one object.

var wiring = []row{{
	name: "named-port", quirks: "named-port", checks: "wiring", want: nothing,
}, {
	name: "named-port-twin", defects: "unknown-port", checks: "wiring", want: oneBug("wiring", "targetPort redis"),
}, {
	name: "ordered-secret", quirks: "ordered-secret", checks: "wiring", want: nothing,
}, {
	name: "ordered-secret-twin", defects: "missing-secret", checks: "wiring", want: oneBug("wiring", "demo-tls"),
}, {
	name: "quoted-value", quirks: "quoted-value", checks: "wiring", vary: "service", want: nothing,
}, {
	name: "quoted-value-twin", defects: "unquoted-value", checks: "wiring", vary: "service", want: oneBug("wiring", "without quoting"),
}, {
	name: "primary-selector", quirks: "primary-selector", checks: "wiring", want: nothing,
}, {
	name: "primary-selector-twin", defects: "labels-in-selector", quirks: "primary-selector", checks: "wiring",
	want: oneBug("wiring", "loses its Pods"),
}}

var stalls = []row{{
	name: "reported-failure", quirks: "reported-failure", checks: "stall", vary: "evictionPolicy", want: nothing,
}, {
	name: "harmless-error", quirks: "logged-error", checks: "stall", vary: "evictionPolicy", want: nothing,
}, {
	name: "harmless-error-twin", defects: "stall", quirks: "logged-error", checks: "stall", vary: "evictionPolicy",
	want: oneBug("stall", "count no accesses"),
}, {
	name: "silent-rejection", defects: "silent-rejection", checks: "stall", vary: "metrics", want: oneBug("stall", "prometheus-exporter"),
}}

var fates = []row{{
	name: "sticky-ready", defects: "sticky-ready", checks: "readiness", want: oneBug("readiness", "still says"),
}, {
	name: "unready-after-update", defects: "unready-after-update", checks: "update", vary: "replicas", want: oneBug("update", "not end ready"),
}, {
	name: "kept-tokens", quirks: "kept-tokens", checks: "ownership", want: nothing,
}, {
	name: "kept-tokens-twin", defects: "wiped-tokens", checks: "ownership", want: oneBug("ownership", "secrets of its ServiceAccount"),
}, {
	name: "final-backup", quirks: "final-backup", checks: "ownership", want: nothing,
}, {
	name: "final-backup-twin", defects: "made-while-deleting", checks: "ownership", want: oneBug("ownership", "being deleted"),
}, {
	name: "overwritten-spec", defects: "overwritten-policy", checks: "ownership", vary: "evictionPolicy",
	want: outcome{verdict: "success", findings: []finding{{"advice", "ownership", "evictionPolicy"}}},
}}

const (
	profileCRD = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: cacheprofiles.example.com},
  spec: {group: example.com, scope: Namespaced, names: {kind: CacheProfile, plural: cacheprofiles}, versions: [{name: v1, served: true,
    storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {level: {type: string}}}}}}}]}}`
	mirrored = "\n---\n" + `{apiVersion: v1, kind: ConfigMap, metadata: {name: shared, annotations: {example.com/mirror: "true"}},
  data: {colour: red, size: large}}`
)

var profileField = []patch{
	specField("profileName", `{type: string}`),
	{"ClusterRole", "/rules/-", `{apiGroups: [example.com], resources: [cacheprofiles], verbs: [get, list, watch]}`},
}

var mayDelete = []patch{
	{"ClusterRole", "/rules/-", `{apiGroups: [""], resources: [configmaps, configmaps/finalizers], verbs: [delete, update]}`},
}

var furtherInputs = []row{{
	// No sample has a CacheProfile, and none names one.
	name: "two-kinds", quirks: "profiles", checks: "update,order,cleanup", crd: profileCRD, patches: profileField,
	want: outcome{verdict: "success"}.besides("advice"),
}, {
	name: "two-kinds-twin", defects: "fixed-profile", checks: "update", crd: profileCRD, patches: profileField,
	want: oneBug("update", "CacheProfile: .* of the ConfigMap"),
}, {
	name: "foreign-kind", quirks: "mirrors", checks: "update", patches: mayDelete, sample: sampleWith("replicas: 1") + mirrored,
	want: nothing,
}, {
	name: "foreign-kind-twin", defects: "growing-mirror", checks: "update", patches: mayDelete, sample: sampleWith("replicas: 1") + mirrored,
	want: oneBug("update", "ConfigMap: something stays in data"),
}, {
	name: "dropped-leaf", defects: "forgotten-group", checks: "effect",
	patches: []patch{specField("securityContext", `{type: object, properties: {
		runAsUser: {type: integer}, runAsGroup: {type: integer}, fsGroup: {type: integer}}}`)},
	want: outcome{verdict: "success", findings: []finding{{"advice", "effect", "runAsGroup is dropped"}}},
}}
