description: The copy lives in the namespace named after the workspace, under the hashes of the primary's namespace and name.
requirements: [RR-15]
