apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete:
- {apiVersion: reconform.test/v1alpha1, kind: Invariant, name: no-copy}
---
apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata: {name: "{{ .Namespace }}-crontabs"}
spec:
  related:
  - identifier: login
    origin: service
    version: v1
    resource: secrets
    object:
      reference: {path: spec.login}
  - identifier: ticket
    origin: kcp
    group: helpdesk.example.com
    version: v1
    resource: tickets
    identityHash: "{{ sha256sum (print .Namespace `-tickets`) }}"
    projection: {group: support.example.com, version: v1beta1, resource: cases}
    object:
      reference: {path: spec.ticket}
