apiVersion: kuttl.dev/v1beta1
kind: TestStep
kubeconfig: $RECONFORM_KUBECONFIG_KCP
---
apiVersion: example.com/v1
kind: CronTab
metadata:
  name: nightly
  labels: {team: blue, claimed.internal.apis.kcp.io/abc: def}
  annotations:
    kcp.io/cluster: "{{ .Namespace }}"
    kubectl.kubernetes.io/last-applied-configuration: "{}"
    related-resources.syncagent.kcp.io/old.0: "{}"
    contact: alice
spec: {image: backup}
