description: A changed identity hash changes the claim in place.
requirements: [RR-14]
level: extended
