description: Deleting the primary removes the related copy and then its own, and the primary stays until that is gone.
requirements: [RR-19, RR-30]
