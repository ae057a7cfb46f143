# Its copy shows that the agent's loop has started. Without it, a loop that is never stopped might pass by starting late.
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: first-primary}
spec:
  cluster: kcp
  requests:
  - verb: create
    object:
      apiVersion: example.com/v1
      kind: CronTab
      metadata: {name: first, annotations: {kcp.io/cluster: $(NAMESPACE)}}
