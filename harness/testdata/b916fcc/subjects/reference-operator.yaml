name: reference-operator
profiles: [merge-upgrades]
features: [migration, re-creation]
command: ["{{ .Self }}", reference, operator]
args:
- --kubeconfig={{ .Kubeconfig }}
- --namespace={{ .Namespace }}
ready: {log: Starting workers}
