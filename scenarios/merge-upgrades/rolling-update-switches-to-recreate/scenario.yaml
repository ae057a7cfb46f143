description: A Deployment goes from a declared rolling update to Recreate.
requirements: [MU-5]
