apiVersion: kuttl.dev/v1beta1
kind: TestStep
kubeconfig: $RECONFORM_KUBECONFIG_KCP
delete:
- {apiVersion: example.com/v1, kind: CronTab, name: nightly}
