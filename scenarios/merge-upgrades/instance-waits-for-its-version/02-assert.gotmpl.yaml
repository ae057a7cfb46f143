apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app}
status:
  planStatus:
    backup: {status: COMPLETE}
---
# A cluster-scoped object cannot have a namespaced owner.
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, name: "{{ .Namespace }}", ref: role}
- {apiVersion: v1, kind: ConfigMap, name: settings, ref: settings}
assertAll:
- celExpr: >-
    !has(role.metadata.ownerReferences) && has(settings.metadata.ownerReferences)
