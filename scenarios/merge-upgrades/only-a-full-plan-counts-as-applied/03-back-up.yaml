apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app}
spec:
  planExecution: {planName: backup, uid: first}
