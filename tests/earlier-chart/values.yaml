image:
  # Where you pushed the image that the Dockerfile builds.
  repository: berth
  # The chart's appVersion by default.
  tag: ""
  pullSecrets: []

replicas: 2

# Run the controller alone, with no console, Route or Ingress.
controllerOnly: false

# The console's host name. On OpenShift it defaults to one in the cluster's apps domain.
host: ""

# These two apply where the cluster has their API.
route:
  enabled: true
consoleLink:
  enabled: true

# Used where there is a host and no Route.
ingress:
  enabled: true
  className: ""
  annotations: {}
  # The Secret with the host's certificate. Empty for the ingress controller's default.
  tlsSecret: ""

# A Secret with tls.crt and tls.key for Berth itself. On OpenShift the serving certificate is the default.
tlsSecret: ""

# A Secret whose key "secret" encrypts the cookies. By default the chart makes one, and keeps it
# across upgrades. Name your own where the chart is only rendered, as by Argo CD.
cookieSecret: ""

# text or json
logFormat: text
banner: ""

# Where Berth itself runs.
nodeSelector: {}
tolerations: []
affinity: {}

resources:
  requests:
    cpu: 20m
    memory: 64Mi
