description: The copy has the link labels and the user's own keys, and nothing that only makes sense in kcp.
requirements: [RR-17, RR-18]
level: extended
