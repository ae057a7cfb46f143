description: An Ingress whose Service does not exist gets a translation Event, and a later Ingress still reaches Kong.
requirements: [FE-12]
