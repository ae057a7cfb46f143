apiVersion: v1
kind: Secret
metadata:
  name: alpha
stringData:
  password: generated-password-alpha
  username: generated-user
