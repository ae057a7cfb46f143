# A sync agent publishes a CRD of a service cluster in kcp. Each object of that type in a workspace (the primary) gets
# a copy on the service cluster. Related objects travel with it, from their origin to the other side, and the agent's
# APIExport must claim exactly the permissions for them. The behaviour is that of kcp-dev/api-syncagent.
# filter and mutation are not tested. No scenario asks that a claim which is no longer needed be kept, or removed.
#
# What a subject must do. NAME is {{ .Namespace }}{{ .Params.suffix }}; only the second agent of one scenario has a suffix.
#
#   - Reach the service cluster with {{ .Kubeconfig }}, and kcp with {{ .KubeconfigFor "kcp" }}.
#   - Serve the APIExportEndpointSlice NAME, and call itself NAME.
#   - Take only the PublishedResources labelled agent=NAME, and keep its state in {{ .Namespace }}.
#   - See only its own scenario: confine: true, confineLabel: reconform.test/workspace, confineResources: [apibindings].
#
# Steps reach kcp with kubeconfig: $RECONFORM_KUBECONFIG_KCP. It is a stand-in, or the real one under --kcp. On both,
#
#   - the consumer's logical cluster is named after the scenario's namespace;
#   - an APIExport's identity hash is the SHA-256 of its name;
#   - a scenario waits until a type is bound before it uses it, and gets a foreign type from an APIExport of its own.
#
# The stand-in is a second apiserver.
#
#   - APIExport, APIResourceSchema, APIExportEndpointSlice, APIBinding and LogicalCluster are CRDs of our own, at
#     v1alpha1. Schemas are immutable. Claims are unique by group and resource, and need an identity hash unless kcp
#     has the resource built in.
#   - A workspace is the scenario's namespace. Fixtures carry kcp.io/cluster.
#   - The kcp fake puts the stand-in's own URL into each endpoint slice, and keeps a CRD for each listed schema.
#     The binding's boundResources shows it, and BindingUpToDate says why one is not served.
#   - To save time, CronTab, Backup and the foreign Ticket are served from the start, and stand for any schema of
#     their resource. Scenarios that project into a group of their own use the agent's schema as the real type.
#   - It does not show the delay before a type is bound, a type that the consumer's workspace serves and the
#     provider's does not, or v1alpha2. Scenarios that run side by side share its schemas.
#
# On real kcp, each scenario gets a provider's workspace, root:NAMESPACE-provider, and a consumer's, root:NAMESPACE.
# The subject has rights only in the first, and reaches the second through the virtual workspace of its APIExport.
# reconform accepts the claims that the export asks for, unless the scenario has rejected one.
#
# docs/profiles.md says how to run on real kcp, and what only that can show.
title: Any resource travels with its primary between kcp and a service cluster
note: >-
  A pass means "conforms on a stand-in", not "works on kcp". A second plain apiserver plays kcp, so permission claims are
  compared but never enforced, and workspaces are not isolated. Give --kcp to run on the real one.
noteOnKcp: kcp had one shard, and the agent was the administrator of the provider's workspace.
install: [crd-publishedresource.yaml, crd-shared.yaml, crd-service.yaml]
clusters:
- name: kcp
  install: [crd-kcp.yaml, crd-shared.yaml, crd-foreign.yaml, fixture-logicalcluster.yaml]
  fakes: [kcp]
  workspacePaths: true
features:
  syncStatus: An entry with syncStatus also copies the status subresource.
requirements:
  RR-1: An entry names its resource by kind, or by version and resource, and in no other way.
  RR-2: The deprecated kind is Secret or ConfigMap, and acts as the core resource of that kind.
  RR-3: A group needs a version and resource, an identity hash needs all three, and a watch has exactly one rule.
  RR-4: The rules ask whether a field is present, so an empty group counts.
  RR-5: Each PublishedResource gets a listed schema of its projected CRD; a change gives a new schema in place of the old.
  RR-6: A schema is named v<8 hex>.<plural>.<group>, and it and the APIExport carry the agent's name.
  RR-7: Schemas of other resources stay listed, and so do those of deleted PublishedResources.
  RR-8: With synchronization off, a type is published and may travel as a related object, but has no primaries.
  RR-9: Claims use a resource's name in kcp, with the entry's identity hash if it is foreign and none if it is built in.
  RR-10: An own resource is never claimed, not even before its schema exists, and a schema is listed only once it exists.
  RR-11: Events are always claimed, namespaces with any entry, and logical clusters with workspace paths.
  RR-12: Claims cover all objects, appear once, and are sorted by group and resource.
  RR-14: Claims follow later changes of ownership and identity, and a missing CRD holds up no other resource.
  RR-15: The copy has the service's type, a default or templated name, and a namespace that is created if need be.
  RR-16: The copy is found by its labels, and is adopted by name if it has lost them.
  RR-17: The copy's labels and annotations name the agent, the workspace and the primary.
  RR-18: Labels and annotations travel, except those that belong to kcp, kubectl or the agent.
  RR-19: The primary has a finalizer from before its copy is made until the copy is gone.
  RR-20: All top-level content flows down, and a status subresource flows up.
  RR-21: An update sends only what changed at the origin, so other edits of the destination are kept.
  RR-22: What was last synced is remembered across restarts, and a lost copy is made or brought up to date again.
  RR-23: Any resource can be related, in either direction, under another group, version and resource if projected.
  RR-24: A reference is read on the primary and on its copy, lists pair up by position, and a regex may rewrite the names.
  RR-25: A template is rendered for each side, with that side's object.
  RR-26: A selector with templated labels finds any number of objects, and its rewrite names their copies.
  RR-27: Related objects live in the namespace of the primary or its copy, unless the entry names another.
  RR-28: A missing field or origin holds nothing up, and is picked up later.
  RR-29: With a watch, a change to an origin is synced though the primary is untouched.
  RR-30: Deleting a primary first removes related copies from kcp, and those from the service with cleanup; origins stay, released.
  RR-31: Related copies in kcp carry none of the agent's labels or annotations.
  RR-32: A related origin in kcp takes its copy along when it is deleted, and is not held for longer than it is used.
  RR-33: Annotations on the primary say where its related objects from the service have arrived.
  RR-35: With syncStatus, and only then, a related object's status subresource follows its origin's.
  RR-36: The labels rendered for one primary have no effect on another's.
  RR-37: Related objects of different kinds are remembered apart, even under one name.
  RR-38: Editing a PublishedResource takes effect without a restart.
  RR-39: A PublishedResource or entry that cannot work gets a Warning Event that names the cause, and holds up no other.
  RR-40: Two agents that use the same object do not fight over its finalizers.
  RR-41: Only the workspaces that bind the agent's APIExport are served, from the moment that they do.
  RR-42: A primary never takes or deletes the copy of another.
  RR-43: A related copy that several primaries use stays until the last of them goes.
  RR-44: An entry that cannot be evaluated removes nothing.
  RR-45: A schema has the chosen versions of its CRD, and exactly one of them is stored.
  RR-46: What another party writes between the agent's read and its write is not lost.
  RR-47: What is in step is not written again.
  RR-48: Only the agent's own PublishedResources are served, and only until they are deleted.
  RR-49: The agent's claims suffice for its related objects. A rejected claim stops its object, until it is accepted.
  RR-50: An entry with a wrong identity hash stops its object, until the hash is corrected.
  RR-51: Objects of one name in different workspaces are kept apart.
  RR-52: A deleted workspace takes the copies of its objects along, and the agent does not hold it up.
  RR-53: With no rival and no fault, the agent's writes are not refused.
  RR-54: The agent watches, and is woken by, only what concerns it.
