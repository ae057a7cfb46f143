description: Consent to re-create covers only objects without a merge base, and is no way past an immutable field.
requirements: [MU-6, MU-16]
level: extended
features: [re-creation]
