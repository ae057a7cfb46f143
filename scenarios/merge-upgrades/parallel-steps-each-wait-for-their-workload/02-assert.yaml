apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app}
status:
  conditions: [{type: Ready, status: "True"}]
  planStatus:
    deploy:
      status: COMPLETE
      phases:
      - status: COMPLETE
        steps: [{status: COMPLETE}, {status: COMPLETE}, {status: COMPLETE}, {status: COMPLETE}, {status: COMPLETE}]
      - status: COMPLETE
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {mode: by-hand}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: mark-after}
