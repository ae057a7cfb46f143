apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app}
spec:
  operatorVersion: {name: late}
  planExecution: {planName: backup, uid: first}
