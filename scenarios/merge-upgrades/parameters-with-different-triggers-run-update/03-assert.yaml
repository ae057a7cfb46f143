apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {plan: update}
---
apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app}
status:
  planStatus:
    update: {status: COMPLETE}
