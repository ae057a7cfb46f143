apiVersion: v1
kind: ConfigMap
metadata: {name: tuning}
data: {level: "2", mode: safe}
---
apiVersion: v1
kind: Secret
metadata: {name: tuning}
data: {password: bWFybGlu} # marlin
