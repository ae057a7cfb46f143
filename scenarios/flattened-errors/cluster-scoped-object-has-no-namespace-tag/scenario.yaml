description: The plugin made from a global KongClusterPlugin is tagged with it, without a namespace.
requirements: [FE-1]
