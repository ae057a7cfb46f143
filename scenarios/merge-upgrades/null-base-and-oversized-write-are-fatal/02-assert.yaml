apiVersion: kudo.dev/v1beta1
kind: Instance
metadata: {name: app}
status:
  planStatus:
    odd: {status: FATAL_ERROR}
---
apiVersion: v1
kind: Event
reason: TaskRenderingError
involvedObject: {kind: Instance, name: app}
