apiVersion: v1
kind: Event
type: Warning
reason: TaskRenderingError
involvedObject: {kind: Instance, name: app}
