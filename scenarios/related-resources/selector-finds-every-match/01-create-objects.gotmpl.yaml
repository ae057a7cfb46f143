apiVersion: kuttl.dev/v1beta1
kind: TestStep
kubeconfig: $RECONFORM_KUBECONFIG_KCP
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: draft
  labels: {role: script, draft: "true"}
  annotations: {kcp.io/cluster: "{{ .Namespace }}"}
data: {language: sh}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: dump
  labels: {role: script}
  annotations: {kcp.io/cluster: "{{ .Namespace }}"}
data: {language: sql}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: upload
  labels: {role: script}
  annotations: {kcp.io/cluster: "{{ .Namespace }}"}
data: {language: sh}
---
apiVersion: example.com/v1
kind: CronTab
metadata:
  name: nightly
  annotations: {kcp.io/cluster: "{{ .Namespace }}"}
spec: {image: backup}
