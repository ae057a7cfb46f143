description: A selector copies all objects that match, each under the name that its rewrite gives.
requirements: [RR-26]
