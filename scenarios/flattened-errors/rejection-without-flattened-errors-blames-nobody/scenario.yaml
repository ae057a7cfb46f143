description: A 400 that has no flattened_errors puts no Event on a resource, and the push is tried again until it succeeds.
requirements: [FE-9]
