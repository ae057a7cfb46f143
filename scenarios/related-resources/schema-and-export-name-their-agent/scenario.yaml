description: A schema is named v<8 hex>.<plural>.<group>, it and the APIExport bear the agent's name, and claims are sorted without repeats.
requirements: [RR-6, RR-12]
level: extended
