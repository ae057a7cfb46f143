description: >-
  A plan puts back an image, a replica count and a key that were changed or deleted by hand, although the
  manifests are the same.
requirements: [MU-4]
