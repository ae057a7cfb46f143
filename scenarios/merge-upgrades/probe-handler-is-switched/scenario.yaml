description: A probe goes from an HTTP request, with the defaults filled into it, to a TCP connection.
requirements: [MU-5]
