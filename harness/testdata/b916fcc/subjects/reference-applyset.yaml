name: reference-applyset
profiles: [applyset]
features: [parent-metadata, conflict-metrics]
command: ["{{ .Self }}", reference, applyset]
args:
- --kubeconfig={{ .Kubeconfig }}
- --scope={{ if .Params.rootSync }}:root{{ else }}{{ .Namespace }}{{ end }}
- --sync-name={{ .Params.rootSync | default .Name }}
- --source-dir={{ .Source.Link }}
- --metrics-address=127.0.0.1:{{ port "metrics" }}
metrics: http://127.0.0.1:{{ port "metrics" }}/metrics
ready: {log: Reconciler started}
