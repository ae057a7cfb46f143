description: An Event carries its object's apiVersion, namespace and UID, which is what kubectl describe looks for, and comes from kong-client.
requirements: [FE-6]
level: extended
