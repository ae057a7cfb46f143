# Every RootSync lives here, so scenarios name theirs after their own namespace.
apiVersion: v1
kind: Namespace
metadata: {name: config-management-system}
