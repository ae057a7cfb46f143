description: A Case on the service cluster arrives in kcp as a Ticket, with the same content.
requirements: [RR-23]
