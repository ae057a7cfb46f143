//go:build long

package proof

var mayDeleteServices = []patch{{"ClusterRole", "/rules/-", `{apiGroups: [""], resources: [services], verbs: [delete]}`}}

// timers are operators whose clock has to be moved.
var timers = []row{{
	name: "timer-retry", quirks: "slow-retry,generation-filter", checks: "faults",
	want: nothing,
}, {
	name: "timer-retry-twin", defects: "no-retry", quirks: "generation-filter", checks: "faults",
	want: oneBug("faults", "given 1h"),
}, {
	name: "timer-heals-fault", defects: "no-retry", quirks: "generation-filter,resync-30s", checks: "faults",
	want: nothing,
}, {
	name: "timer-restores-child", defects: "drift", quirks: "resync-10m", checks: "drift",
	want: nothing,
}, {
	name: "timer-restores-child-twin", defects: "drift", quirks: "resync-2h", checks: "drift",
	want:  oneBug("drift", "given 1h"),
	cases: []keptCase{{exit: 1, says: "Service"}},
}, {
	name: "timer-in-real-time", defects: "drift", quirks: "resync-10m", checks: "drift", realTime: true, budget: "10s",
	want: oneBug("drift", `given \d+s`),
}, {
	name: "timer-makes-child", quirks: "late-child", checks: "update,cleanup,restart", vary: "replicas",
	want: nothing,
}, {
	name: "timer-makes-child-twin", defects: "fixed-replicas", quirks: "late-child", checks: "update", vary: "replicas",
	want: scalingIgnored,
}, {
	name: "timer-rewrites-child", defects: "timed-rewrite", checks: "settles",
	want:  oneBug("settles", `data changes about every 2\ds`),
	cases: []keptCase{{exit: 1, says: "rewrites its ConfigMap"}, {fixed: true, exit: 0}},
}, {
	name: "timer-restarts-on-request", defects: "timed-restart", checks: "settles",
	patches: []patch{specField("restartEvery", `{type: string}`)},
	sample:  sampleWith("restartEvery: 10m"), ignore: "restartEvery",
	want: nothing,
}, {
	// Five thousandths of a processor read as five minutes, and a long interval is no reason for a short one.
	name: "timer-restarts-on-request-twin", defects: "timed-restart", checks: "settles",
	patches: []patch{specField("backupEvery", `{type: string}`)},
	sample:  sampleWith("backupEvery: 24h, resources: {limits: {cpu: 5m}}"), ignore: "backupEvery",
	want: oneBug("settles", "restarts the Pods"),
}, {
	name: "timer-rotates-certificate", quirks: "rotating-cert", checks: "settles",
	want: nothing,
}, {
	name: "timer-rotates-certificate-twin", defects: "expiring-cert", checks: "settles",
	want: oneBug("settles", "not renewed"),
}, {
	name: "timer-deletes-child", defects: "late-loss", checks: "settles", patches: mayDeleteServices,
	want: oneBug("settles", "deletes its Service"),
}, {
	name: "timer-schedule", quirks: "nightly", checks: "panic,cleanup,update", vary: "evictionPolicy",
	want: outcome{verdict: "partial"},
}, {
	name: "timer-schedule-twin", defects: "lfu-panic", quirks: "nightly", checks: "panic", vary: "evictionPolicy",
	want: oneBug("panic", "readMetricsPort"),
}}
