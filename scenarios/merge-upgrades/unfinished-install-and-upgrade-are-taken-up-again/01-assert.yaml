apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app}
status:
  planStatus:
    deploy: {status: FATAL_ERROR}
