apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: not-served}
spec:
  objects: {apiVersion: example.com/v1, kind: CronTab, name: weekly}
  never: "true"
---
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: delete-slice}
spec:
  cluster: kcp
  requests:
  - {verb: delete, object: {apiVersion: apis.kcp.io/v1alpha1, kind: APIExportEndpointSlice, metadata: {name: $(NAMESPACE)}}}
---
# An agent whose watch has missed the deletion looks again after this.
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: nudge}
spec:
  requests:
  - verb: patch
    object:
      apiVersion: syncagent.kcp.io/v1alpha1
      kind: PublishedResource
      metadata: {name: $(NAMESPACE)-crontabs, annotations: {example.com/note: seen}}
