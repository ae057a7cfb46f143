description: A Kong that refuses connections puts no Event on a resource, and gets the configuration when it is back.
requirements: [FE-9]
