apiVersion: v1
kind: ConfigMap
metadata: {name: tuning}
data: {level: "1", mode: fast}
---
apiVersion: v1
kind: Secret
metadata: {name: tuning}
data: {password: c3dvcmRmaXNo} # swordfish
