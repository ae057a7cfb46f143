apiVersion: kuttl.dev/v1beta1
kind: TestStep
kubeconfig: $RECONFORM_KUBECONFIG_KCP
---
apiVersion: v1
kind: ConfigMap
metadata: {name: tuning}
data: {mode: fast}
---
apiVersion: example.com/v1
kind: CronTab
metadata: {name: nightly}
spec: {login: admin, settings: tuning}
