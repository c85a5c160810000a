# Made-up packages that get into trouble. The kubelet stand-in acts on the SANDBOX_ variables.

- name: ledger
  catalog: community-operators
  title: Ledger
  description: Has three versions, which OLM installs one at a time.
  channels: [{name: stable-1.0, version: 1.0.0}, {name: stable-1.1, version: 1.1.0}, {name: stable-1.2, version: 1.2.0}]
  deployments: [{name: ledger-controller}]
- name: archiver
  catalog: community-operators
  title: Archiver
  description: The image of its second version can't be pulled, so its upgrade gets stuck.
  channels: &two [{name: stable, version: 1.0.0}, {name: fast, version: 1.1.0}]
  deployments: [{name: archiver-controller, missingImage: 1.1.0}]
- name: indexer
  catalog: community-operators
  title: Indexer
  description: Needs more memory than its bundle allows it.
  channels: *two
  deployments: [{name: indexer-controller, limits: {memory: 128Mi}, env: [{name: SANDBOX_USES_MEMORY, value: 256Mi}]}]
- name: mailer
  catalog: community-operators
  title: Mailer
  description: Crashes as soon as it starts.
  channels: *two
  deployments: [{name: mailer-controller, env: [{name: SANDBOX_EXIT_CODE, value: "1"}]}]
- name: scanner
  catalog: community-operators
  title: Scanner
  description: Its image can't be pulled.
  channels: *two
  deployments: [{name: scanner-controller, missingImage: 1.0.0}]
- name: gateway
  catalog: community-operators
  title: Gateway
  description: Requires an API that the cluster doesn't have.
  missingApi: Route.route.openshift.io
  channels: *two
- name: translator
  catalog: community-operators
  title: Translator
  description: Its bundle's image can't be pulled, so it is never unpacked.
  missingBundle: true
  channels: *two
