description: An object that gets its merge base back between the subject's read and its delete is patched, and not deleted.
requirements: [MU-12, MU-16]
level: extended
features: [re-creation]
