apiVersion: v1
kind: Secret
metadata: {name: admin, ownerReferences: null}
data: {password: bWFybGlu} # marlin
