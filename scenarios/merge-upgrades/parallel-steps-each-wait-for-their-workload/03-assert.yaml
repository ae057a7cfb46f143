apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app}
status:
  planStatus:
    update:
      phases: [{status: IN_PROGRESS}, {status: IN_PROGRESS}, {status: COMPLETE}]
