description: A larger claim template is reported as an error, and the StatefulSet stays as it is.
requirements: [MU-6]
