description: A StatefulSet loses a container, although its claim templates, which are immutable, are sent again.
requirements: [MU-1, MU-2]
