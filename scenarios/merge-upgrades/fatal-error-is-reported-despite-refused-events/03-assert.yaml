apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: third}
status:
  planStatus:
    deploy: {status: FATAL_ERROR}
