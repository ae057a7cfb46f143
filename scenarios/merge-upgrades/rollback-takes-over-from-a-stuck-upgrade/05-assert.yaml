apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app}
status:
  conditions: [{type: Ready, status: "True", observedGeneration: 5}]
  planStatus:
    upgrade: {status: COMPLETE}
    backup: {status: COMPLETE, uid: first}
