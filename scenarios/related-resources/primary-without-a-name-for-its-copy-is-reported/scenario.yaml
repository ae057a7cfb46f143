description: A primary that lacks the field for its copy's name or namespace is reported, and is synced once it has that field.
requirements: [RR-15, RR-39]
level: extended
