description: The CRD takes an entry that names its resource in exactly one way, and refuses the others.
requirements: [RR-1, RR-2, RR-3]
crdOnly: true
