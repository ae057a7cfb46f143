apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete:
- {apiVersion: reconform.test/v1alpha1, kind: Invariant, name: no-late-copy}
---
apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata: {name: "{{ .Namespace }}-crontabs"}
spec:
  synchronization: {enabled: true}
