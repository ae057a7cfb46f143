apiVersion: v1
kind: ConfigMap
metadata: {name: tuning}
data: {level: "2"}
