description: An origin that is deleted in kcp goes, along with its copy, when the primary is next synced.
requirements: [RR-32]
level: extended
