apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete:
- {apiVersion: reconform.test/v1alpha1, kind: Invariant, name: not-yet}
---
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: bind}
spec:
  cluster: kcp
  requests:
  - verb: create
    object:
      apiVersion: apis.kcp.io/v1alpha1
      kind: APIBinding
      metadata:
        name: $(NAMESPACE)-third
        labels: {reconform.test/workspace: $(NAMESPACE)}
        annotations: {kcp.io/cluster: $(NAMESPACE)-second}
      spec:
        reference: {export: {name: $(NAMESPACE)}}
