apiVersion: v1
kind: Secret
metadata: {name: admin}
data: {password: bWFybGlu} # marlin
