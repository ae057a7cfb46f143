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
  step: "3"
  reason: The cause goes only to the log; the Event, on the primary in kcp, speaks of a provider-side issue.

# v0.7.0 has not been built or run: it needs github.com/kcp-dev/virtual-workspace-framework, which could not be downloaded.
# Apart from newer dependencies, it differs from this commit by cleanup and by watches for entries with the deprecated kind.
# The code behind the other failures reads the same in both.
