apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: outage}
spec:
  match: {verbs: [list], resource: publishedresources}
  action: Respond
  status: 500
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-old-rules}
spec:
  objects: {apiVersion: example.com/v1, kind: CronTab}
  always: object.metadata.name == 'first' || object.metadata.name.startsWith('new-')
---
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: replace}
spec:
  requests:
  - {verb: delete, object: {apiVersion: syncagent.kcp.io/v1alpha1, kind: PublishedResource, metadata: {name: $(NAMESPACE)-crontabs}}}
