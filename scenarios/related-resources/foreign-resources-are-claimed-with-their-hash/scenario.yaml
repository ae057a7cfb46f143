description: Other APIExports' resources are claimed with the entry's identity hash, as projected if they come from the service and as written if from kcp.
requirements: [RR-9]
