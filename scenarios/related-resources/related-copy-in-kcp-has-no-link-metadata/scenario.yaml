description: A related copy in kcp has its origin's labels, and never a label or annotation of the agent's.
requirements: [RR-31]
