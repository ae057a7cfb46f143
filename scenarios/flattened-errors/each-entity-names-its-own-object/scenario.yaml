description: Services, upstreams, plugins and credentials are tagged with the objects that define them, and not with those that use them.
requirements: [FE-2]
level: extended
