description: A tooling annotation with no version is refused even if it names this tool, and the message says how to go on.
requirements: [AS-4]
level: extended
features: [parent-metadata]
