apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: replaced-again}
spec:
  cluster: kcp
  objects: {apiVersion: apis.kcp.io/v1alpha1, kind: APIExport, name: "{{ .Namespace }}"}
  sometime: "size(object.spec.latestResourceSchemas) == 1 && object.spec.latestResourceSchemas != first.spec.latestResourceSchemas"
---
apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata: {name: "{{ .Namespace }}-widgets"}
spec:
  projection:
    versions: {v1: v2}
