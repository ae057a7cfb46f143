# fakes/syncagent. Only CRDs can be published.
#
#   - One Secret for each primary records what was last sent, before it is sent. So a crash loses no update, and
#     cleanup also reaches objects that the primary no longer refers to.
#   - A related origin in kcp gets a finalizer for each agent and primary. Its copy goes with the last primary that uses it.
#   - A bad template, an unknown resource or a name that another primary's copy has taken gives a Warning Event on the
#     PublishedResource, in the namespace default. Other entries go on.
#   - Templates have sprig's functions, less those that read the environment, the clock or chance, plus sha3sum and
#     sha3short. One that prints an unset field names nothing yet.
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
env:
  # Many run side by side, each for a second and on a small heap.
  GOMAXPROCS: "1"
  GOGC: "400"
ready: {watch: publishedresources}
confine: true
confineLabel: reconform.test/workspace
confineResources: [apibindings]
