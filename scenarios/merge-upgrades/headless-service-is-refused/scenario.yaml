description: Making a Service headless is reported as an error, and it keeps its cluster IP.
requirements: [MU-6]
