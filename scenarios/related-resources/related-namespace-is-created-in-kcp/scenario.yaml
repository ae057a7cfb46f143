description: A Secret from the service goes into the namespace that the entry names, which is created for it.
requirements: [RR-27]
