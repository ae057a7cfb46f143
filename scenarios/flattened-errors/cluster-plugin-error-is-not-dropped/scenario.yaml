description: An error in a KongClusterPlugin, whose tags have no namespace, is reported on it (Kong/kubernetes-ingress-controller#5555).
requirements: [FE-7]
