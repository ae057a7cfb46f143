apiVersion: v1
kind: Secret
metadata: {name: api}
data: {password: c3dvcmRmaXNo} # swordfish
