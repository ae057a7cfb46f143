description: Built-in resources of any group are claimed with no identity hash, along with namespaces and events.
requirements: [RR-9, RR-11]
