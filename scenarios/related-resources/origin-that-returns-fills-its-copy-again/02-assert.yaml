apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {from: green}
