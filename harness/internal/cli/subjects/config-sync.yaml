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

# Replays under faults: 106 of 978 ran, with no finding.
# The replays ran with --perturb all --budget 10m --parallel 2, without the faults stale-after and watch-span, on these
# scenarios: changed-label-is-put-back, deleted-member-is-recreated, deleted-sync-abandons-its-members,
# detached-object-is-abandoned, disabled-object-is-abandoned, dropped-object-is-pruned, edited-member-is-reverted,
# foreground-deletion-takes-the-members, members-carry-the-set-id, prune-goes-on-after-crd-is-gone,
# repo-cannot-take-from-repo, unparsable-source-prunes-nothing.
