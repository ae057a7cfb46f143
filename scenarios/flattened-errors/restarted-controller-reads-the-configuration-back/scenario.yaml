description: A controller that starts during a rejection learns the last valid configuration from Kong, and can restore it later.
requirements: [FE-17]
