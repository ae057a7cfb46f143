description: The listed schema serves the projected type in kcp, and its objects arrive as the original type.
requirements: [RR-5, RR-15]
