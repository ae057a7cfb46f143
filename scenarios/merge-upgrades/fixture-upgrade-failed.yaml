apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app}
status:
  planStatus:
    upgrade:
      status: FATAL_ERROR
      phases:
      - status: FATAL_ERROR
        steps:
        - {name: all, status: FATAL_ERROR}
