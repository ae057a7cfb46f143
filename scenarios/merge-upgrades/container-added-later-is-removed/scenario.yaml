description: A container that an upgrade added goes again with a rollback, so the merge base must follow each apply.
requirements: [MU-1]
