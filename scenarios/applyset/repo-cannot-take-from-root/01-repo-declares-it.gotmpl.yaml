apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: not-taken}
spec:
  objects: {apiVersion: v1, kind: ConfigMap, name: settings}
  always: object.data.owner == 'platform' || object.metadata.uid != first.metadata.uid
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: owner-reports-nothing}
spec:
  objects: {apiVersion: configsync.gke.io/v1beta1, kind: RootSync, namespace: config-management-system, name: "{{ .Namespace }}-platform"}
  never: object.?status.?sync.?errors.orValue([]).exists(e, e.code == '1060')
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-team.yaml]
