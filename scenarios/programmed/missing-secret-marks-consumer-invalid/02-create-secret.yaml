apiVersion: v1
kind: Secret
metadata:
  name: alice-key
  labels: {konghq.com/credential: key-auth}
stringData: {key: alice-key-1}
