description: Another APIExport's resource is claimed with the entry's identity hash.
requirements: [RR-9]
