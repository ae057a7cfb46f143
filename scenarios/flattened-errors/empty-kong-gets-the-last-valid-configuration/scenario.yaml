description: A Kong that restarts empty during a rejection is sent the last valid configuration (Kong/kubernetes-ingress-controller#4210).
requirements: [FE-17]
