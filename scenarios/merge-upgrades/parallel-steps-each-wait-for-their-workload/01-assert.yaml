apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app}
status:
  conditions: [{type: Ready, status: Unknown}]
  planStatus:
    deploy:
      status: IN_PROGRESS
      phases:
      - status: IN_PROGRESS
        steps: [{status: IN_PROGRESS}, {status: IN_PROGRESS}, {status: IN_PROGRESS}, {status: IN_PROGRESS}, {status: COMPLETE}]
      - status: PENDING
