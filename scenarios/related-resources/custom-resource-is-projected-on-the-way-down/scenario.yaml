description: A Ticket in kcp arrives on the service cluster as a Case, with the same content.
requirements: [RR-23]
