description: Of two consumers with one username, at least one gets an Event (Kong/kubernetes-ingress-controller#5431).
requirements: [FE-4]
