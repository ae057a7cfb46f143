apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: update}
spec:
  requests:
  - verb: patch
    object: {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db, annotations: &unready {reconform.test/pods: unready}}}
  - verb: patch
    object: {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: agent, annotations: *unready}}
  - verb: patch
    object: {apiVersion: kudo.dev/v1beta1, kind: Instance, metadata: {name: app}, spec: {parameters: {TAG: "2"}}}
