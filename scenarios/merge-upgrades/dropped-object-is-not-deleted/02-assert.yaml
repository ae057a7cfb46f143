apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {mode: safe}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: archive}
data: {rows: "12"}
