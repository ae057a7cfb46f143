# The KUDO manager (github.com/kudobuilder/kudo, cmd/manager), unmodified.
name: kudo
version: 50ef723
profiles: [merge-upgrades]
command: ["{{ .Bin }}"]
env:
  KUDO_CERT_DIR: "{{ .CertDir }}"
# It watches every namespace and listens on :443 and :8080, with no setting for either.
confine: true
privateNetwork: true
# The webhook is what schedules its plans.
webhooks:
- type: mutating
  path: /admit-kudo-dev-v1beta1-instance
  port: 443
  admissionReviewVersions: [v1beta1]
  rules:
  - {apiGroups: [kudo.dev], apiVersions: [v1beta1], resources: [instances], operations: [CREATE, UPDATE]}
# The webhook may start after the watches. It answers even an empty request with 200.
ready: {http: "https://127.0.0.1:443/admit-kudo-dev-v1beta1-instance"}
quiet: 250ms
knownFailures:
- scenario: object-without-annotations-is-not-adopted
  step: "3"
  reason: getOriginalConfiguration returns no base and no error for an object without annotations, so the plan completes and removes nothing.
- scenario: rejected-change-is-fatal
  step: "2"
  reason: patchResource returns every refusal of the apiserver as a transient error, which is retried without limit.
- scenario: rollback-follows-rejection
  step: "3"
  reason: The rejected plan never ends, and the webhook refuses another version while a plan runs.
- scenario: failed-plan-is-not-ready
  step: "4"
  reason: Once no plan is scheduled, setReadinessOnInstance looks only at the workloads and overwrites PlanInFatalError with Ready.
- scenario: unchanged-job-does-not-block-upgrade
  step: "2"
  reason: addAnnotations writes the version into the Job's immutable pod template, so the upgrade is refused and retried without limit.
- scenario: recent-field-is-applied
  step: "2"
  reason: Manifests are decoded into the Go types of Kubernetes 1.19, which drops newer fields.
- scenario: null-removes-foreign-field
  step: "3"
  reason: Manifests are decoded into Go types, where null is the same as a field left out.
- scenario: udp-port-is-added-beside-tcp
  step: "2"
  reason: The strategic merge keys ports by number alone, so the second one is lost.
- scenario: udp-twin-is-edited-or-removed-alone
  step: "2"
  reason: The strategic merge keys ports by number alone, so a change misses its port and a removal takes both.
- scenario: duplicate-env-entry-is-removed-alone
  step: "2"
  reason: The strategic merge removes both entries. The next pass restores one, after a rollout without it has begun.
- scenario: dropped-list-and-map-keep-foreign-entries
  step: "3"
  reason: The three-way patch deletes a dropped list or map whole.
- scenario: replicas-are-handed-to-autoscaler
  step: "3"
  reason: The three-way patch deletes replicas, which the apiserver then sets to 1.
- scenario: manifest-outgrows-annotation-limit
  step: "2"
  reason: The whole manifest goes into the annotation, which the apiserver refuses as too long.
- scenario: dropped-string-data-key-is-removed
  step: "2"
  reason: The patch deletes the key from stringData, which a stored Secret does not have.
- scenario: custom-resource-keeps-a-foreign-finalizer
  step: "2"
  reason: simpleThreeWayMergePatch removes a dropped list whole, and with it another party's finalizer.
- scenario: deleted-instance-runs-no-plan
  step: "1"
  reason: No bug. Its webhook refuses the upgrade of an Instance that is being deleted, so the scenario cannot make one.
- scenario: dropped-replicas-return-to-the-default
  step: "1"
  reason: IsHealthy takes a StatefulSet that updates only on deletion for unhealthy, so its step never ends.
- scenario: exported-and-outsized-manifests-get-a-small-base
  step: "1"
  reason: The whole manifest goes into the annotation, which the apiserver refuses as too long.
- scenario: faulty-plans-are-fatal
  step: "1"
  reason: No bug. Its webhook refuses an Instance whose version has no deploy plan, so the scenario cannot make one.
- scenario: half-finished-rollouts-hold-their-steps
  step: "1"
  reason: The Go types of Kubernetes 1.19 drop the DaemonSet's maxSurge, and the apiserver refuses what is left.
- scenario: instance-waits-for-its-version
  step: "1"
  reason: No bug. Its webhook refuses an Instance whose version does not exist.
- scenario: null-base-and-oversized-write-are-fatal
  step: "2"
  reason: A null finalizer is sent as an empty string, and patchResource retries the refusal without limit.
- scenario: object-of-another-owner-is-not-taken-over
  step: "2"
  reason: applyResources does not look at an object's owner, so one Instance takes another's object and completes.
- scenario: only-a-full-plan-counts-as-applied
  step: "4"
  reason: After a failed upgrade, a parameter's trigger runs on the new version, and the Instance calls itself ready.
- scenario: orphan-is-adopted-and-a-namesakes-object-is-not
  step: "2"
  reason: It adds itself as a second controller, and retries the apiserver's refusal without limit.
- scenario: parallel-steps-each-wait-for-their-workload
  step: "1"
  reason: IsHealthy has no case for a DaemonSet, so its step completes with no Pod ready.
- scenario: parameters-with-different-triggers-run-update
  step: "3"
  reason: No bug. Its webhook refuses a change that triggers two plans.
- scenario: plan-starts-only-once-it-is-on-record
  step: "2"
  reason: It applies a plan's objects first, and writes the status afterwards.
- scenario: rollback-takes-over-from-a-stuck-upgrade
  step: "3"
  reason: Its webhook refuses another version, or a plan of that version, while a plan runs.
- scenario: secret-stays-out-of-its-merge-base
  step: "1"
  reason: addLastAppliedConfigAnnotation copies a Secret's values into its annotation.
- scenario: unfinished-install-and-upgrade-are-taken-up-again
  step: "1"
  reason: Manifests are decoded into Go types, which drops a mistyped field in silence.
- scenario: upgrade-waits-for-a-deleted-object
  step: "2"
  reason: applyResources patches an object that is being deleted, and the step completes.
- scenario: waiting-plan-writes-nothing
  step: "4"
  reason: While a step waits, each pass patches all its objects again.

# Replays under faults, with --perturb all --fast-forward --budget 5m on every scenario that it passes: 752 of 2,502 ran,
# in 289 of 291 classes. The 35 findings have five causes (model-labelled). Repeat one with --replay ID.
#
# These three are bugs:
# merge-upgrades/node-port-is-kept:error-500:instances.kudo.dev/status:2
#   After a crash or a failed request at the end of a plan, its status stays NEVER_RUN or IN_PROGRESS, or is absent.
#   updateInstance (pkg/controller/instance/instance_controller.go) writes the spec, at which the webhook unschedules
#   the plan, and then the status. A retry finds no plan.
# merge-upgrades/statefulset-loses-container-in-place:stale-after:instances.kudo.dev:1
#   After a restart against an old list, a finished plan runs again with its old parameters, and the objects stay rolled
#   back. Reconcile applies the plan of the cached Instance before any write could show that it is outdated.
# merge-upgrades/each-change-runs-its-plan:watch:operatorversions.kudo.dev:3
#   An upgrade right after an edit of its OperatorVersion runs on the content from before the edit. Reconcile reads it
#   from the cache, and ApplyTask.Run (pkg/engine/task/task_apply.go) makes a missing template fatal. The same holds for
#   a cached workload that lacks its merge base.
#
# The other two, with five findings, are false alarms:
# merge-upgrades/broken-template-is-fatal:crash:instances.kudo.dev/status:3
#   The fault cuts off an Event that the scenario asserts. The status still reports the failure.
# merge-upgrades/empty-base-recovers-plan:watch:deployments.apps:1
#   The fault hides the damage that the scenario has done, and the upgrade rightly succeeds.
#
# `reconform check --subject kudo` runs its whole plan, but judges no field of an Instance. It shows the first of those bugs,
# and that a deleted child does not come back. KUDO applies its objects only while a plan runs, so that may be meant.
