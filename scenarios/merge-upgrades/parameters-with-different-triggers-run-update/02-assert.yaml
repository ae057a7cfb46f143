apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {plan: resize}
---
apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app}
status:
  planStatus:
    resize: {status: COMPLETE}
