description: Kong writes an empty flattened_errors as {}. The controller survives it and tries again (Kong/kubernetes-ingress-controller#5676).
requirements: [FE-9]
