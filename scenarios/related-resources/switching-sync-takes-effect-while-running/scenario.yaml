description: Switching synchronization off stops new copies without a restart, and switching it on again catches up.
requirements: [RR-8, RR-38]
level: extended
