# kcp-dev/api-syncagent. The commit is the last before v0.6.0, which only adds newer dependencies to it.
name: api-syncagent
version: f59c0b1
profiles: [related-resources]
command: ["{{ .Bin }}"]
args:
- --kubeconfig={{ .Kubeconfig }}
- --kcp-kubeconfig={{ .KubeconfigFor "kcp" }}
- --namespace={{ .Namespace }}
- --apiexportendpointslice-ref={{ .Namespace }}{{ .Params.suffix }}
- --agent-name={{ .Namespace }}{{ .Params.suffix }}
- --published-resource-selector=agent={{ .Namespace }}{{ .Params.suffix }}
- --enable-leader-election=false
- --metrics-address=0
- --health-address=0
ready: {watch: publishedresources}
# After most writes it waits five seconds before the next.
timeout: 45s
confine: true
confineLabel: reconform.test/workspace
confineResources: [apibindings]
# Each fails at the same step on the stand-in and on kcp v0.30.3, where it runs on both. On an overloaded machine,
# related-object-is-another-agents-primary has also passed on real kcp.
knownFailures:
- scenario: each-primary-gets-only-its-own-secret
  step: "2"
  reason: templateLabelSelector writes the rendered labels back into the shared PublishedResource, so later primaries get the first one's Secret.
- scenario: service-copies-stay-unless-cleanup-is-set
  step: "2"
  reason: The cleanup field came with v0.7.0. Remove this entry for that version.
- scenario: edit-reaches-an-adopted-copy
  step: "5"
  reason: ensureDestinationObject records the primary as synced after an adoption that changed only labels, so the edit is never sent.
- scenario: secret-and-configmap-share-a-name
  step: "5"
  reason: The state's key has no kind, so each object is compared with the other, patched again and again, and loses its edits.
- scenario: switching-sync-takes-effect-while-running
  step: "5"
  reason: Sync loops are keyed by resourceVersion, so an edit never finds the old loop to stop it (api-syncagent#182).
- scenario: related-object-is-another-agents-primary
  step: "4"
  reason: Both agents use one finalizer name; one removes it and the other adds it back, without end (api-syncagent#172).
- scenario: changed-reference-leaves-no-finalizer
  step: "5"
  reason: Cleanup follows only the current reference, so the earlier origin keeps the finalizer.
- scenario: claim-goes-once-the-resource-is-own
  step: "3"
  reason: Claims are only ever added.
- scenario: changed-identity-hash-replaces-the-claim
  step: "3"
  reason: A second claim with the same group and resource is appended, and every update of the APIExport is refused as a duplicate.
- scenario: missing-crd-blocks-no-other-resource
  step: "1"
  reason: The APIExport's reconcile fails as a whole when it cannot work out one schema's name.
- scenario: broken-entries-are-reported-and-block-nothing
  step: "0"
  reason: The entry's resource is claimed with no identity hash, so kcp refuses every update of the APIExport, and nothing at all is published.
- scenario: wrong-identity-hash-stops-the-related-object
  step: "4"
  reason: The claim with the corrected hash is appended to the old one, and every update of the APIExport is refused as a duplicate.
- scenario: changed-reference-replaces-the-related-copy
  step: "2"
  reason: processRelatedResource follows only the current reference, so the earlier origin keeps its finalizer and its copy.
- scenario: cluster-scoped-objects-travel-without-a-namespace
  step: "5"
  reason: resolveRelatedResourceObjects demands a namespace for each entry of a cluster-scoped primary, even if the related resource has none.
- scenario: edit-with-a-lost-answer-is-undone
  step: "5"
  reason: syncObjectSpec records the state only after its patch is answered, so a primary that is put back equals the state, and nothing is sent.
- scenario: entry-that-breaks-keeps-its-copy
  step: "1"
  reason: processRelatedResources returns at the first entry that fails, so the later ones never sync.
- scenario: object-created-during-the-agents-create-is-filled
  step: "4"
  reason: ensureDestinationObject records the origin as synced after an adoption that changed only labels, so its content is never sent.
- scenario: primary-without-a-name-for-its-copy-is-reported
  step: "2"
  reason: The cause goes only to the log; the Event, on the primary in kcp, speaks of a provider-side issue.
- scenario: refused-related-writes-are-reported
  step: "3"
  reason: The cause goes only to the log; the Event, on the primary in kcp, speaks of a provider-side issue.
- scenario: restart-writes-nothing
  step: "3"
  reason: syncObjectSpec writes its state Secret after every patch, even if the state is the same. On the stand-in, the agents of other scenarios also take turns at relabelling the one schema.
- scenario: second-primary-does-not-take-the-first-ones-copy
  step: "3"
  reason: adoptExistingDestinationObject takes a copy whatever its labels say, so the two primaries take it from each other without end.
- scenario: shared-origin-keeps-its-copy-until-the-last-primary-goes
  step: "3"
  reason: Both primaries use one finalizer on the origin. The deleted one removes it and the other adds it back, without end.
- scenario: unset-field-selects-nothing
  step: "1"
  reason: A template prints an unset field as "<no value>". That is an invalid selector, and the failing entry blocks the later ones.
- scenario: withdrawn-resources-are-not-synced
  step: "4"
  reason: Sync loops are keyed by resourceVersion, so a deletion never finds the loop to stop it (api-syncagent#182).
- scenario: writes-during-the-agents-own-are-kept
  step: "7"
  reason: ensureFinalizer patches the whole list with no resourceVersion, and so removes a finalizer that was added since its read.
- scenario: edited-resource-counts-before-its-loop-is-replaced
  step: "6"
  reason: The loop of a deleted PublishedResource goes on, and makes a copy by the old rules (api-syncagent#182).
- scenario: field-on-one-side-names-nothing
  step: "5"
  reason: A reference that finds a name on the origin's side alone is an error, and the failing entry blocks the later ones.
- scenario: origin-that-returns-fills-its-copy-again
  step: "2"
  reason: templateLabelSelector writes the rendered labels back into the shared PublishedResource, so the selector keeps its first value.
- scenario: passing-failures-are-no-problem-and-lasting-ones-are
  step: "2"
  reason: adjustStorageVersion keeps a storage version that is not served, and that is the version which the agent syncs.
- scenario: resource-that-leaves-and-returns-is-served-again
  step: "4"
  reason: Nothing stops the loop of a PublishedResource that no longer matches the agent's selector.
- scenario: state-is-labelled-and-a-plain-status-stays-down
  step: "5"
  reason: syncObjectStatus writes to the status subresource even of a type that has none, and the error holds up the related objects.
- scenario: sync-starts-once-the-primaries-can-be-listed
  step: "6"
  reason: Its loops go on syncing after the endpoint slice has been deleted.
- scenario: unconfirmed-create-is-made-good
  step: "7"
  reason: The state is recorded only after a create is answered. Without a state, syncObjectSpec adds labels and removes none.
- scenario: watches-are-narrow
  step: "0"
  reason: It watches all PublishedResources, and applies its selector only to their events.

# v0.7.0 has not been built or run: it needs github.com/kcp-dev/virtual-workspace-framework, which could not be downloaded.
# Apart from newer dependencies, it differs from this commit by cleanup and by watches for entries with the deprecated kind.
# The code behind the first ten failures, cleanup aside, reads the same in both. The others were traced only in this commit.

# Replays under faults, with --perturb all --fast-forward --budget 5m on every scenario that it passes: 737 of 2,628 ran,
# in 536 of 542 classes. The 14 findings have three causes (model-labelled). Repeat one with --replay ID.
#
# This one is a bug:
# related-resources/plain-sync-is-linked-from-the-start-and-never-refused:crash:secrets@kcp:1
#   If the copy of a related object exists already, adoptExistingDestinationObject (internal/sync/object_syncer.go) gives it
#   the labels and annotations of a link, even in kcp. They show the name and namespace that it has in the service cluster.
#
# The other two, with one finding each, are false alarms:
# related-resources/unlabelled-copy-is-adopted:error-409:crontabs.example.com:2
#   The replay is right. The clean run loses an edit, as in edit-reaches-an-adopted-copy.
# related-resources/disabled-type-still-travels-as-related:error-drop:backups.example.com@kcp:1
#   The agent of another scenario has annotated a schema that both share on the stand-in. It is unconfirmed.
#
# `reconform check` cannot start it, because it needs a second cluster.
