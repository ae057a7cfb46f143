apiVersion: v1
kind: Secret
metadata:
  name: admin
  namespace: "{{ .Namespace }}-kcp"
data: {password: c3dvcmRmaXNo} # swordfish
