description: A resource from the service is claimed as projected, and one from kcp as written.
requirements: [RR-9]
