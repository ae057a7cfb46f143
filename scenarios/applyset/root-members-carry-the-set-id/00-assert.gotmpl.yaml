{{- /* Templates have no raw SHA-256, so three hex digits become two of URL-safe base64. */}}
{{- $hex := printf "%s-platform.config-management-system.RootSync.configsync.gke.io" .Namespace | sha256sum | printf "%s00" }}
{{- $digits := splitList "" "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_" }}
{{- $hash := "" }}
{{- range $i := untilStep 0 66 3 }}
{{-   $n := substr $i (add $i 3 | int) $hex | print "0x" | int }}
{{-   $hash = print $hash (index $digits (div $n 64)) (index $digits (mod $n 64)) }}
{{- end }}
{{- $id := printf "applyset-%s-v1" (trunc 43 $hash) -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: platform-anchor
  labels: {applyset.kubernetes.io/part-of: "{{ $id }}"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "{{ .Namespace }}"
  labels: {applyset.kubernetes.io/part-of: "{{ $id }}"}
