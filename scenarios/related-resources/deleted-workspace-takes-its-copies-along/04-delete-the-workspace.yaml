apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: workspace-goes}
spec:
  cluster: kcp
  objects: {apiVersion: tenancy.kcp.io/v1alpha1, kind: Workspace, name: $(NAMESPACE)-second}
  sometime: deleted
---
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: delete}
spec:
  cluster: kcp
  requests:
  - {verb: delete, object: {apiVersion: tenancy.kcp.io/v1alpha1, kind: Workspace, metadata: {name: $(NAMESPACE)-second}}}
