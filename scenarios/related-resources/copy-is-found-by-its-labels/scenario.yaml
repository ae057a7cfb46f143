description: When the naming template would give another name, the existing copy is still the one that is updated.
requirements: [RR-16]
