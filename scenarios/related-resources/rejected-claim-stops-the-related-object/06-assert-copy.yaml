apiVersion: v1
kind: ConfigMap
metadata: {name: tuning}
data: {mode: fast}
