apiVersion: v1
kind: ConfigMap
metadata: {name: summary}
data: {runs: "12"}
---
apiVersion: v1
kind: Secret
metadata: {name: admin}
data: {password: c3dvcmRmaXNo} # swordfish
