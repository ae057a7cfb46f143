apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app}
status:
  planStatus:
    upgrade: {status: COMPLETE}
    backup: {status: COMPLETE, uid: first}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: backup}
data: {of: 1.0.0}
