apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app}
status:
  planStatus:
    upgrade:
      status: FATAL_ERROR
      phases:
      - status: FATAL_ERROR
        steps:
        - {name: before, status: COMPLETE}
        - {name: app, status: FATAL_ERROR}
        - {name: after, status: PENDING}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: before}
data: {done: "yes"}
