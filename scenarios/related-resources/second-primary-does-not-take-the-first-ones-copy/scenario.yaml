description: When two primaries get the same name, the second is reported and never writes the first one's copy. Its deletion leaves that copy too.
requirements: [RR-16, RR-42]
level: extended
