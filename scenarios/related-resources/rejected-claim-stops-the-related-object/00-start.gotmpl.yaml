apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: "{{ .Namespace }}-crontabs"
  labels: {agent: "{{ .Namespace }}"}
spec:
  resource: {apiGroup: example.com, kind: CronTab}
  related:
  - identifier: login
    origin: service
    version: v1
    resource: secrets
    object:
      reference: {path: spec.login}
  - identifier: settings
    origin: kcp
    version: v1
    resource: configmaps
    object:
      reference: {path: spec.settings}
---
apiVersion: v1
kind: Secret
metadata: {name: admin}
data: {password: c3dvcmRmaXNo} # swordfish
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: no-copy}
spec:
  objects: {apiVersion: v1, kind: ConfigMap, name: tuning}
  never: "true"
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-workspace.yaml]
