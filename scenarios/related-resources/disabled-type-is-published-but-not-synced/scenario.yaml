description: With synchronization off the schema is listed, but objects get neither a copy nor a finalizer.
requirements: [RR-8]
