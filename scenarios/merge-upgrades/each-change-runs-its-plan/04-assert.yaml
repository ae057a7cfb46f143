apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {plan: update, version: 2.0.0}
