description: A plan that has failed stays failed, even when its cause is gone, until it is asked for again.
requirements: [MU-17]
