description: An upgrade removes the container that the new version lacks, and keeps the Deployment.
requirements: [MU-1, MU-2]
