description: >-
  A plan puts back an image and a replica count that were changed by hand, although the manifest is the same.
requirements: [MU-4]
