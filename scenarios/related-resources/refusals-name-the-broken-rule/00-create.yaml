apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: attempts}
spec:
  requests:
  # Both ways.
  - verb: create
    refused: true
    object:
      apiVersion: syncagent.kcp.io/v1alpha1
      kind: PublishedResource
      metadata: {name: $(NAMESPACE)}
      spec:
        resource: {apiGroup: example.com, kind: CronTab}
        related: [{identifier: a, origin: service, object: {}, kind: Secret, version: v1, resource: secrets}]
  # A version alone.
  - verb: create
    refused: true
    object:
      apiVersion: syncagent.kcp.io/v1alpha1
      kind: PublishedResource
      metadata: {name: $(NAMESPACE)}
      spec:
        resource: {apiGroup: example.com, kind: CronTab}
        related: [{identifier: a, origin: service, object: {}, version: v1}]
  # An empty group counts as a group.
  - verb: create
    refused: true
    object:
      apiVersion: syncagent.kcp.io/v1alpha1
      kind: PublishedResource
      metadata: {name: $(NAMESPACE)}
      spec:
        resource: {apiGroup: example.com, kind: CronTab}
        related: [{identifier: a, origin: service, object: {}, kind: Secret, group: ""}]
  # A hash without a group.
  - verb: create
    refused: true
    object:
      apiVersion: syncagent.kcp.io/v1alpha1
      kind: PublishedResource
      metadata: {name: $(NAMESPACE)}
      spec:
        resource: {apiGroup: example.com, kind: CronTab}
        related: [{identifier: a, origin: service, object: {}, version: v1, resource: secrets, identityHash: abc}]
  # A watch without a rule.
  - verb: create
    refused: true
    object:
      apiVersion: syncagent.kcp.io/v1alpha1
      kind: PublishedResource
      metadata: {name: $(NAMESPACE)}
      spec:
        resource: {apiGroup: example.com, kind: CronTab}
        related: [{identifier: a, origin: service, object: {}, kind: Secret, watch: {}}]
  # A status that nothing would refresh.
  - verb: create
    refused: true
    object:
      apiVersion: syncagent.kcp.io/v1alpha1
      kind: PublishedResource
      metadata: {name: $(NAMESPACE)}
      spec:
        resource: {apiGroup: example.com, kind: CronTab}
        related: [{identifier: a, origin: service, object: {}, kind: Secret, syncStatus: true}]
