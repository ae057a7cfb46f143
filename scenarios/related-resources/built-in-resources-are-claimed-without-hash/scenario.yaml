description: Events are always claimed. Entries add their built-in resources and namespaces, and workspace paths add logical clusters, all with no identity hash.
requirements: [RR-9, RR-11]
