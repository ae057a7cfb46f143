description: Deleting the primary removes both copies, and leaves the origin in kcp without a finalizer.
requirements: [RR-19, RR-30]
