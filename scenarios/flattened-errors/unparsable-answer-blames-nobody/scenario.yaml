description: A 400 whose body is not JSON puts no Event on a resource, and the push is tried again until it succeeds.
requirements: [FE-9]
