apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: same-schema}
spec:
  objects: {apiVersion: syncagent.kcp.io/v1alpha1, kind: PublishedResource, name: $(NAMESPACE)-backups}
  always: object.status == first.status
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: not-served}
spec:
  objects: {apiVersion: example.com/v1, kind: CronTab}
  always: object.metadata.name == 'first'
---
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: leave}
spec:
  requests:
  - verb: patch
    object: {apiVersion: syncagent.kcp.io/v1alpha1, kind: PublishedResource, metadata: {name: $(NAMESPACE)-crontabs, labels: {agent: other}}}
  - verb: delete
    object: {apiVersion: syncagent.kcp.io/v1alpha1, kind: PublishedResource, metadata: {name: $(NAMESPACE)-backups}}
  - verb: patch
    object:
      apiVersion: syncagent.kcp.io/v1alpha1
      kind: PublishedResource
      metadata: {name: $(NAMESPACE)-backups}
      spec: {projection: {group: $(NAMESPACE).example.com}}
