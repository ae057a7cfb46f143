apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs: [{apiVersion: v1, kind: ConfigMap, namespace: default, name: from-command, ref: made}]
assertAll: [{celExpr: "made.data.who == '{{ .Vars.who }}'"}]
commands:
- script: test "$NAMESPACE" = {{ .Namespace }} && kubectl get echo hello -n "$NAMESPACE"
- command: test -f $PWD/kuttl-test.yaml
