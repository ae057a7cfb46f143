description: An Event carries the apiVersion, namespace and UID in the tags, which kubectl describe goes by, and comes from kong-client.
requirements: [FE-6]
level: extended
