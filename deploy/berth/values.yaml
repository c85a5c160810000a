image:
  # Where you pushed the image.
  repository: berth
  # The chart's appVersion by default.
  tag: ""
  pullSecrets: []

replicas: 2

# Run the controller alone, with no console, Route or Ingress.
controllerOnly: false

# The console's host name. On OpenShift it defaults to one in the cluster's apps domain.
host: ""

# The suffix of Services' full DNS names.
clusterDomain: cluster.local

auth:
  # How users sign in: token (they paste one), openshift or oidc.
  mode: token
  # Needed for oidc. For openshift it defaults to the name of the chart's OAuthClient.
  clientId: ""
  # A Secret whose key "secret" holds the client's secret. For openshift, the chart makes a Secret
  # and an OAuthClient unless this is set. Set it where the chart is only rendered, as by Argo CD.
  clientSecret: ""
  oidc:
    issuer: ""
    # A ConfigMap whose key "ca.crt" holds the provider's CA, where that is not a public one.
    caConfigMap: ""
    # By default, those of profile, email, groups and offline_access that the provider lists.
    scopes: []

# The spec of a first SubscriptionPolicy, which gets the release's name. Only an install creates it.
# From then on it is yours: no upgrade or uninstall changes it.
policy: {}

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

service:
  annotations: {}

# A Secret with tls.crt and tls.key for Berth itself. On OpenShift the serving certificate is the default.
tlsSecret: ""

# A Secret whose key "secret" encrypts the cookies. By default the chart makes one, and keeps it
# across upgrades. Name your own where the chart is only rendered, as by Argo CD.
cookieSecret: ""

# These two need the Prometheus Operator's CRDs.
serviceMonitor:
  enabled: false
  # Any that your Prometheus selects by.
  labels: {}
  interval: 30s
  # Needed with your own tlsSecret. On OpenShift the default trusts the serving certificate.
  tlsConfig: {}
alerts:
  enabled: false
  labels: {}

# text or json
logFormat: text
banner: ""
# The name in the console's header. On OpenShift the default is the cluster's own.
clusterName: ""

# Where Berth itself runs. Its pods tolerate infra and control-plane nodes, and no GPU node.
nodeSelector: {}
tolerations:
  - {key: node-role.kubernetes.io/infra, operator: Exists}
  - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
  - {key: node-role.kubernetes.io/master, operator: Exists, effect: NoSchedule}
affinity: {}

resources:
  requests:
    cpu: 20m
    memory: 64Mi
  limits:
    memory: 1Gi
