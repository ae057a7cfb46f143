description: A volume keeps its name and gets another source.
requirements: [MU-5]
