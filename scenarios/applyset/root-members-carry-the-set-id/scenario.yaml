description: The objects of a RootSync, namespaced or not, are labelled with the ID of the RootSync.
requirements: [AS-1, AS-2]
