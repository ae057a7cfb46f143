description: When the primary is deleted, what came up from the service stays in kcp unless its entry asks for cleanup. Both origins stay.
requirements: [RR-30]
