apiVersion: v1
kind: Secret
metadata:
  name: admin
  labels: {team: blue}
data: {password: c3dvcmRmaXNo} # swordfish
