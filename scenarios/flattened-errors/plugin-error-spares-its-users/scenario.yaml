description: An error in a field of a plugin is reported on the KongPlugin, and not on the Ingress that uses it.
requirements: [FE-4]
