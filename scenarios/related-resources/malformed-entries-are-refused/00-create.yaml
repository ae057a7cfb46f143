apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: attempts}
spec:
  requests:
  # Neither way.
  - verb: create
    refused: true
    object:
      apiVersion: syncagent.kcp.io/v1alpha1
      kind: PublishedResource
      metadata: {name: $(NAMESPACE)}
      spec:
        resource: {apiGroup: example.com, kind: CronTab}
        related: [{identifier: a, origin: service, object: {}}]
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
  # A resource alone.
  - verb: create
    refused: true
    object:
      apiVersion: syncagent.kcp.io/v1alpha1
      kind: PublishedResource
      metadata: {name: $(NAMESPACE)}
      spec:
        resource: {apiGroup: example.com, kind: CronTab}
        related: [{identifier: a, origin: service, object: {}, resource: secrets}]
  # Another kind than Secret or ConfigMap.
  - verb: create
    refused: true
    object:
      apiVersion: syncagent.kcp.io/v1alpha1
      kind: PublishedResource
      metadata: {name: $(NAMESPACE)}
      spec:
        resource: {apiGroup: example.com, kind: CronTab}
        related: [{identifier: a, origin: service, object: {}, kind: Service}]
  # A group with a kind.
  - verb: create
    refused: true
    object:
      apiVersion: syncagent.kcp.io/v1alpha1
      kind: PublishedResource
      metadata: {name: $(NAMESPACE)}
      spec:
        resource: {apiGroup: example.com, kind: CronTab}
        related: [{identifier: a, origin: service, object: {}, kind: Secret, group: apps}]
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
  # A watch with both rules.
  - verb: create
    refused: true
    object:
      apiVersion: syncagent.kcp.io/v1alpha1
      kind: PublishedResource
      metadata: {name: $(NAMESPACE)}
      spec:
        resource: {apiGroup: example.com, kind: CronTab}
        related: [{identifier: a, origin: service, object: {}, kind: Secret, watch: {byOwner: {}, bySelector: {}}}]
  # A kind is enough.
  - verb: create
    object:
      apiVersion: syncagent.kcp.io/v1alpha1
      kind: PublishedResource
      metadata: {name: $(NAMESPACE)-9}
      spec:
        resource: {apiGroup: example.com, kind: CronTab}
        related: [{identifier: a, origin: service, object: {}, kind: ConfigMap, watch: {byOwner: {}}}]
  # So is a full resource.
  - verb: create
    object:
      apiVersion: syncagent.kcp.io/v1alpha1
      kind: PublishedResource
      metadata: {name: $(NAMESPACE)-10}
      spec:
        resource: {apiGroup: example.com, kind: CronTab}
        related: [{identifier: a, origin: service, object: {}, group: example.com, version: v1, resource: backups, identityHash: abc}]
