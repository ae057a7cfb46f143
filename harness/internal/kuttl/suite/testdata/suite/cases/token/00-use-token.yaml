apiVersion: kuttl.dev/v1beta1
kind: TestStep
commands:
- script: |
    set -e
    token=$(kubectl create token echo -n system)
    kubectl --token "$token" get secrets
    grep -v ' client-' "$KUBECONFIG" > "$KUBECONFIG-token"
    export KUBECONFIG="$KUBECONFIG-token"
    kubectl --token "$token" create configmap allowed -n "$NAMESPACE"
    kubectl --token "$token" get secrets 2>&1 | grep 'User "system:serviceaccount:system:echo" cannot list'
