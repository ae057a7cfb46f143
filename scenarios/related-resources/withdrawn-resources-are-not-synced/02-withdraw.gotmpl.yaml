apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-copy}
spec:
  objects: {apiVersion: example.com/v1, kind: CronTab}
  always: object.metadata.name == 'first'
---
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: withdraw}
spec:
  requests:
  - {verb: delete, object: {apiVersion: syncagent.kcp.io/v1alpha1, kind: PublishedResource, metadata: {name: "{{ .Namespace }}-crontabs"}}}
