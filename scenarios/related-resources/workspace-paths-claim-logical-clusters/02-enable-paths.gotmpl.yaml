apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata: {name: "{{ .Namespace }}-crontabs"}
spec: {enableWorkspacePaths: true}
