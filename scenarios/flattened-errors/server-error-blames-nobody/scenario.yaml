description: A 500 puts no Event on a resource, and the push is tried again until it succeeds.
requirements: [FE-9]
