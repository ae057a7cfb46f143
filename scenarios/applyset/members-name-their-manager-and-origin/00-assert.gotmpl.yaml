apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  labels:
    app.kubernetes.io/managed-by: configmanagement.gke.io
    configsync.gke.io/declared-version: v1
  annotations:
    configsync.gke.io/manager: "{{ .Namespace }}_team"
    config.k8s.io/owning-inventory: "{{ .Namespace }}_team"
    configsync.gke.io/resource-id: "_configmap_{{ .Namespace }}_settings"
    configmanagement.gke.io/managed: enabled
    configmanagement.gke.io/token: c1
    configmanagement.gke.io/source-path: settings.yaml
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: v1, kind: ConfigMap, name: settings, ref: settings}
assertAll:
- celExpr: settings.metadata.managedFields.exists(f, f.manager == 'configsync.gke.io' && f.operation == 'Apply')
- celExpr: settings.metadata.annotations['configsync.gke.io/git-context'].contains('"repo":"local"')
