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
  - identifier: worker
    origin: kcp
    group: apps
    version: v1
    resource: deployments
    object:
      reference: {path: spec.worker}
