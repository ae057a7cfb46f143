description: A sync marked by another version of the same tool is accepted, and the mark is rewritten.
requirements: [AS-4]
features: [parent-metadata]
