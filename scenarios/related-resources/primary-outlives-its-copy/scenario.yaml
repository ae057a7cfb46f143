description: Deleting the primary deletes the copy, and the primary stays until the copy is gone.
requirements: [RR-19]
