apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: second}
status:
  planStatus:
    deploy: {status: FATAL_ERROR}
