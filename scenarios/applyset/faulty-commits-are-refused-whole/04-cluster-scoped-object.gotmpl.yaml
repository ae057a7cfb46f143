apiVersion: reconform.test/v1alpha1
kind: Source
metadata: {name: team}
spec:
  revision: c5
  files:
  - name: role.yaml
    objects: [{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: "{{ .Namespace }}"}}]
