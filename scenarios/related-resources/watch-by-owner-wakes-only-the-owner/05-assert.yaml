apiVersion: v1
kind: Secret
metadata: {name: admin}
data: {password: c3dvcmRmaXNo} # swordfish
