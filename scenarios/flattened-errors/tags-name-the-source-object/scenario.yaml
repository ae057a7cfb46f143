description: A route is tagged with its Ingress and a consumer with its KongConsumer, followed by the owner's own tags.
requirements: [FE-1]
