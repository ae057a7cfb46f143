apiVersion: example.com/v1
kind: Backup
metadata: {name: monday}
spec: {bytes: 2048}
---
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: report}
spec:
  requests:
  - verb: patch
    subresource: status
    object:
      apiVersion: example.com/v1
      kind: CronTab
      metadata: {name: nightly}
      status: {lastBackup: monday}
