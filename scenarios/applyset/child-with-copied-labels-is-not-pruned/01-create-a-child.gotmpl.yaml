{{- /* Templates have no raw SHA-256, so three hex digits become two of URL-safe base64. */}}
{{- $hex := printf "team.%s.RepoSync.configsync.gke.io" .Namespace | sha256sum | printf "%s00" }}
{{- $digits := splitList "" "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_" }}
{{- $hash := "" }}
{{- range $i := untilStep 0 66 3 }}
{{-   $n := substr $i (add $i 3 | int) $hex | print "0x" | int }}
{{-   $hash = print $hash (index $digits (div $n 64)) (index $digits (mod $n 64)) }}
{{- end }}
{{- $id := printf "applyset-%s-v1" (trunc 43 $hash) -}}
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: child-untouched}
spec:
  objects: {apiVersion: v1, kind: ConfigMap, name: child}
  always: >-
    !deleted && object.metadata.resourceVersion == first.metadata.resourceVersion
---
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: child}
spec:
  requests:
  - verb: create
    owner: {apiVersion: v1, kind: ConfigMap, name: anchor}
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: child
        labels:
          applyset.kubernetes.io/part-of: "{{ $id }}"
          app.kubernetes.io/managed-by: configmanagement.gke.io
        annotations:
          configsync.gke.io/manager: "{{ .Namespace }}_team"
          configsync.gke.io/resource-id: "_configmap_{{ .Namespace }}_anchor"
          config.k8s.io/owning-inventory: "{{ .Namespace }}_team"
          configmanagement.gke.io/managed: enabled
