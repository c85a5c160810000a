# The least of OLM's APIs that the stand-ins need. Like the real ones, they take any config.
- {kind: Subscription, plural: subscriptions, version: v1alpha1, shortNames: [sub, subs]}
- {kind: ClusterServiceVersion, plural: clusterserviceversions, version: v1alpha1, shortNames: [csv, csvs]}
- {kind: InstallPlan, plural: installplans, version: v1alpha1, shortNames: [ip]}
- {kind: CatalogSource, plural: catalogsources, version: v1alpha1, shortNames: [catsrc]}
- {kind: OperatorGroup, plural: operatorgroups, version: v1, shortNames: [og]}
