description: An upgrade that only changes the order of init containers is applied.
requirements: [MU-4]
