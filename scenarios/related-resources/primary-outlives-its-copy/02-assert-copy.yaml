apiVersion: v1
kind: ConfigMap
metadata: {name: tuning}
data: {level: "1", mode: fast}
