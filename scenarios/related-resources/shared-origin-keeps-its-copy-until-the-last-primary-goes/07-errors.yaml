apiVersion: v1
kind: ConfigMap
metadata: {name: tuning}
---
apiVersion: v1
kind: Secret
