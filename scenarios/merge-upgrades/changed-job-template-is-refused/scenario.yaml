description: A new pod template for a Job is reported as an error, and the Job is not run again.
requirements: [MU-6]
