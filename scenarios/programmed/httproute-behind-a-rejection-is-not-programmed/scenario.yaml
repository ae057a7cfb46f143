description: A sound HTTPRoute is not Programmed while Kong rejects the configuration for another object, and is after the fix.
requirements: [PC-3, PC-14]
level: extended
