apiVersion: v1
kind: ConfigMap
metadata: {name: after}
data: {done: "yes"}
