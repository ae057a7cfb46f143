# The reconciler of Config Sync, unmodified: --bin is its cmd/reconciler.
#
# It has neither feature of the profile. The parent's label and tooling annotation are the work of reconciler-manager,
# and its own metrics are pushed over OpenCensus, not served.
name: config-sync
version: bd5fadf
profiles: [applyset]
command: ["{{ .Bin }}"]
args:
- --scope={{ if .Params.rootSync }}:root{{ else }}{{ .Namespace }}{{ end }}
- --sync-name={{ .Params.rootSync | default .Name }}
- --reconciler-name={{ if .Params.rootSync }}root-reconciler-{{ .Params.rootSync }}{{ else }}ns-reconciler-{{ .Namespace }}-{{ .Name }}-{{ len .Name }}{{ end }}
- '{{ if .Params.rootSync }}--source-format=unstructured{{ end }}'
- '{{ if .Params.rootSync }}--namespace-strategy=explicit{{ end }}'
- --source-type=git
- --source-repo=local
- --sync-dir=.
- --repo-root={{ .Source.Root }}
- --source-dir={{ .Source.Link }}
- --hydrated-root={{ .Source.Root }}/hydrated
- --reconciler-signals={{ dir "signals" }}
- --filesystem-polling-period=500ms
- --reconcile-timeout=10s
- --api-server-timeout=60s
# It listens on :8080 on every interface, and no flag moves that.
privateNetwork: true
ready: {log: Starting Parser, timeout: 60s}
# A conflict may take 5 s to reach the status, and retries double from 1 s.
timeout: 45s
knownFailures:
- scenario: conflict-clears-when-newcomer-withdraws
  step: "2"
  reason: >-
    The 1060 entry stays and the commit never counts as synced. Only repairing the object (pkg/remediator/reconcile/reconciler.go)
    or dropping its whole kind (pkg/remediator/watch/manager.go) clears an entry, and the filtered watch never shows the object to the refused sync.
- scenario: another-sets-object-is-refused
  step: "1"
  reason: The object is taken silently. The applier's policy (pkg/applier/applier.go) goes by the owning-inventory annotation, not by the label.
- scenario: manifest-that-sets-the-label-is-refused
  step: "1"
  reason: The label is overwritten (pkg/metadata/metadata.go) and the object is applied.
- scenario: parent-lists-its-contents
  step: "0"
  reason: Config Sync writes none of the three annotations. It lists the members only in its ResourceGroup.
- scenario: faulty-commits-are-refused-whole
  step: "1"
  reason: The commit is refused, but the errors do not name each faulty file by its path in the source.
- scenario: finalizer-added-during-a-claim-is-kept
  step: "3"
  reason: No bug. The finalizer is kept, but the ResourceGroup is deleted by reconciler-manager, which does not run here.
- scenario: kind-that-returns-is-watched-again
  step: "1"
  reason: A commit that drops the last object of a kind stalls. listAndWatch.Stop (pkg/remediator/watch/listwatch.go) waits for the watch that it stops to deliver another event.
- scenario: object-taken-during-a-prune-survives
  step: "3"
  reason: The delete does not depend on the version that was read, so it removes an object that another sync has taken since.
- scenario: object-taken-during-an-apply-is-not-overwritten
  step: "3"
  reason: The apply does not depend on the version that was read, so it takes the object back from the RootSync and reports nothing.
- scenario: passing-failure-is-not-reported-after-a-lasting-one
  step: "1"
  reason: The applier reports a refused write as 2009, even if the refusal is a conflict.
- scenario: root-does-not-take-another-tools-object
  step: "0"
  reason: The object is taken silently, as in another-sets-object-is-refused.
- scenario: set-in-step-is-not-written
  step: "1"
  reason: Each sync attempt patches the RepoSync's image-to-sync annotation, even if it is unchanged.
- scenario: source-is-read-in-every-format
  step: "1"
  reason: No bug. It refuses a manifest that has a uid or a resourceVersion, with 1045.

# set-in-step-is-not-written fails only if one of its polls falls within the step. Under --fast-forward none does, and it passes.
#
# Replays under faults, with --perturb all --fast-forward --budget 5m on every scenario that it passes: 450 of 3,474 ran,
# in 448 of 468 classes. Each of the 8 findings has its own cause (model-labelled). Repeat one with --replay ID.
#
# These four are bugs, although the last two did not show again in their confirmation:
# applyset/abandonment-keeps-another-sets-label:error-500:configmaps:7
#   An object leaves the inventory even if the patch that abandons it fails (abandonObject, pkg/applier/applier.go).
#   The retry no longer knows it, so it stays marked as managed.
# applyset/repo-cannot-take-from-repo:crash:team,configmaps:4
#   After a crash in a prune, a rival creates an object of the same name. The inventory goes on listing that.
# applyset/repo-cannot-take-from-root:crash:platform,configmaps:4
#   In the same situation, a RootSync deletes the rival's object. The admission webhook, which does not run here, may refuse that.
# applyset/custom-resource-deleted-during-apply-comes-back:error-500:rootsyncs.configsync.gke.io/status:8
#   An object of a new kind that is deleted before its watch has started stays gone. This cause is inferred from the log.
#
# The other four are false alarms:
# applyset/foreground-deletion-takes-the-members:stale:reposyncs.configsync.gke.io:2
#   It panics when it is restarted after its RepoSync has gone. In a cluster, reconciler-manager would have removed it.
# applyset/errors-name-what-is-missing:crash:rootsyncs.configsync.gke.io/status:5
#   After a restart it reports the error in another part of the status than the scenario reads.
# applyset/idle-sync-reads-no-member:crash:reposyncs.configsync.gke.io/status:4
#   The scenario takes the first sync after a restart for a needless read.
# applyset/custom-resource-waits-for-its-crd:error-drop:widgets.NS.example.test:2
#   Several faults in one run have lengthened its back-off beyond the wait. It is unconfirmed.
#
# `reconform check` decides nothing about it: the reconciler's input is a folder of files, and not a custom resource.
