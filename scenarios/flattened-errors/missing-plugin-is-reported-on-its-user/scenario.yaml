description: An Ingress that names a plugin that does not exist gets a translation Event. The plugin is attached when it appears.
requirements: [FE-12]
