description: An Event that the apiserver refuses at first still reaches its object, and a restarted controller counts it again.
requirements: [FE-15]
level: extended
