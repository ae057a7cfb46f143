description: >-
  The agent's state Secrets are labelled as such. The status of a copy whose type has no status subresource stays where it is, and
  holds up no related object.
requirements: [RR-20, RR-22]
level: extended
