description: The sync carries the ID that its members point to, and names the tool that manages it.
requirements: [AS-3]
features: [parent-metadata]
