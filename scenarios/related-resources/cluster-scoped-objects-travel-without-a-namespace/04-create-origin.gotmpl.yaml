apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: role}
spec:
  requests:
  - verb: create
    owner: {apiVersion: "{{ .Namespace }}.example.com/v1", kind: Zone, name: north}
    object: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: "{{ .Namespace }}"}}
