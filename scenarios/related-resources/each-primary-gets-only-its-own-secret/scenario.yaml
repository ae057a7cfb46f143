description: The labels rendered for one primary never select another primary's Secret.
requirements: [RR-26, RR-36]
