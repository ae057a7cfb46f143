apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: bystander}
status:
  planStatus:
    deploy: {status: COMPLETE}
