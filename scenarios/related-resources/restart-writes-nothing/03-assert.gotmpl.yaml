apiVersion: example.com/v1
kind: CronTab
metadata:
  name: nightly
  annotations: {syncagent.kcp.io/remote-object-namespace: "{{ .Namespace }}"}
---
apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs:
- {apiVersion: reconform.test/v1alpha1, kind: Controller, name: subject, ref: subject}
assertAll:
- celExpr: subject.status.writes.all(w, w.resource == 'crontabs' && w.verb == 'patch')
