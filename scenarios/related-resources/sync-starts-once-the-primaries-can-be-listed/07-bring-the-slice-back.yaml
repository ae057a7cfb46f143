apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete:
- {apiVersion: reconform.test/v1alpha1, kind: Invariant, name: not-served}
---
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: create-slice}
spec:
  cluster: kcp
  requests:
  - verb: create
    object:
      apiVersion: apis.kcp.io/v1alpha1
      kind: APIExportEndpointSlice
      metadata: {name: $(NAMESPACE), annotations: {kcp.io/cluster: provider}}
      spec:
        export: {name: $(NAMESPACE)}
