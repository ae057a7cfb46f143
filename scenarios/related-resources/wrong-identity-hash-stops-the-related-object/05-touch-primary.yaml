apiVersion: kuttl.dev/v1beta1
kind: TestStep
kubeconfig: $RECONFORM_KUBECONFIG_KCP
---
# Any edit makes the agent look at the primary again.
apiVersion: example.com/v1
kind: CronTab
metadata: {name: nightly}
spec: {revision: 1}
