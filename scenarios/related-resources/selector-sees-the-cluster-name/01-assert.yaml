apiVersion: v1
kind: Secret
metadata: {name: login}
data: {password: c3dvcmRmaXNo} # swordfish
