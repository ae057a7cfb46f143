description: Each refusal of an entry says which rule it breaks.
requirements: [RR-1, RR-3, RR-4, RR-35]
level: extended
crdOnly: true
