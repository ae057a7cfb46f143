apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata: {name: "{{ .Namespace }}-crontabs"}
spec:
  enableWorkspacePaths: true
  related:
  - identifier: login
    origin: service
    version: v1
    resource: secrets
    object:
      reference: {path: spec.login}
  - identifier: role
    origin: kcp
    group: rbac.authorization.k8s.io
    version: v1
    resource: roles
    object:
      reference: {path: spec.role}
