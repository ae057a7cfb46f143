apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: release}
spec:
  requests:
  - verb: patch
    object: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: by-hand}}
  - verb: patch
    object: {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db, annotations: &ready {reconform.test/pods: ready}}}
  - verb: patch
    object: {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: agent, annotations: *ready}}
  - verb: patch
    object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, annotations: *ready}}
  - verb: patch
    object: {apiVersion: batch/v1, kind: Job, metadata: {name: load, annotations: *ready}}
