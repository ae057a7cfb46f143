description: With consent, an object without a merge base is deleted and created again from the new manifest.
requirements: [MU-12, MU-16]
level: extended
features: [re-creation]
