# The subject. It serves the PublishedResources labelled agent=<namespace>.
apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: subject}
spec: {profile: related-resources}
