apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete:
- {apiVersion: syncagent.kcp.io/v1alpha1, kind: PublishedResource, name: "{{ .Namespace }}-crontabs"}
