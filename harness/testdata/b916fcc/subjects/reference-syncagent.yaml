name: reference-syncagent
profiles: [related-resources]
features: [syncStatus]
command: ["{{ .Self }}", reference, syncagent]
args:
- --kubeconfig={{ .Kubeconfig }}
- --kcp-kubeconfig={{ .KubeconfigFor "kcp" }}
- --namespace={{ .Namespace }}
- --apiexportendpointslice-ref={{ .Namespace }}{{ .Params.suffix }}
- --agent-name={{ .Namespace }}{{ .Params.suffix }}
- --published-resource-selector=agent={{ .Namespace }}{{ .Params.suffix }}
ready: {watch: publishedresources}
confine: true
confineLabel: reconform.test/workspace
confineResources: [apibindings]
