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
