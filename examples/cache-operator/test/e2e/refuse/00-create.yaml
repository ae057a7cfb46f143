apiVersion: kuttl.dev/v1beta1
kind: TestStep
commands:
- script: kubectl create -n "$NAMESPACE" -f too-greedy.yaml 2>&1 | grep 'must not exceed the limit'
