description: A member is applied server-side, and says which sync manages it and from which commit and file it comes.
requirements: [AS-7]
level: extended
