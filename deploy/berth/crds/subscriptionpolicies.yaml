apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: subscriptionpolicies.berth.console
spec:
  group: berth.console
  names:
    kind: SubscriptionPolicy
    plural: subscriptionpolicies
    singular: subscriptionpolicy
  scope: Cluster
  versions:
    - additionalPrinterColumns:
        - jsonPath: .spec.mode
          name: Mode
          type: string
        - jsonPath: .spec.priority
          name: Priority
          type: integer
        - jsonPath: .status.matched
          name: Matched
          type: integer
        - jsonPath: .status.inPlace
          name: In-Place
          type: integer
        - jsonPath: .status.wouldChange
          name: Would-Change
          type: integer
        - jsonPath: .status.heldBack
          name: Held-Back
          type: integer
        - jsonPath: .status.overriding
          name: Overriding
          type: integer
        - jsonPath: .status.conditions[?(@.type=="Ready")].reason
          name: Status
          type: string
        - jsonPath: .metadata.creationTimestamp
          name: Age
          type: date
      name: v1alpha1
      schema:
        openAPIV3Schema:
          description: Placement and environment for every operator that it matches, present and future.
          properties:
            spec:
              description: Which Subscriptions get which placement and environment.
              properties:
                config:
                  description: Entries for each Subscription's spec.config. Its own entries and its parents' win over these.
                  properties:
                    affinity:
                      description: Affinity, as in a pod. It waits, and is held back, as the node selector is.
                      properties:
                        nodeAffinity:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        podAffinity:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        podAntiAffinity:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                      type: object
                    env:
                      description: Variables, as in a container. Whoever may read a matching Subscription can read their values.
                      items:
                        properties:
                          name:
                            minLength: 1
                            type: string
                          value:
                            type: string
                          valueFrom:
                            properties:
                              configMapKeyRef:
                                properties:
                                  key:
                                    type: string
                                  name:
                                    type: string
                                  optional:
                                    description: It must be true, since most namespaces won't have the object.
                                    enum:
                                      - true
                                    type: boolean
                                required:
                                  - name
                                  - key
                                  - optional
                                type: object
                              fieldRef:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              resourceFieldRef:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              secretKeyRef:
                                properties:
                                  key:
                                    type: string
                                  name:
                                    type: string
                                  optional:
                                    description: It must be true, since most namespaces won't have the object.
                                    enum:
                                      - true
                                    type: boolean
                                required:
                                  - name
                                  - key
                                  - optional
                                type: object
                            type: object
                        required:
                          - name
                        type: object
                      maxItems: 1000
                      type: array
                    envFrom:
                      description: ConfigMaps and Secrets, in each operator's own namespace, whose keys become variables.
                      items:
                        properties:
                          configMapRef:
                            properties:
                              name:
                                type: string
                              optional:
                                description: It must be true, since most namespaces won't have the object.
                                enum:
                                  - true
                                type: boolean
                            required:
                              - name
                              - optional
                            type: object
                          prefix:
                            type: string
                          secretRef:
                            properties:
                              name:
                                type: string
                              optional:
                                description: It must be true, since most namespaces won't have the object.
                                enum:
                                  - true
                                type: boolean
                            required:
                              - name
                              - optional
                            type: object
                        type: object
                      maxItems: 1000
                      type: array
                    nodeSelector:
                      additionalProperties:
                        maxLength: 63
                        type: string
                      description: Node labels. They wait for the operator's ClusterServiceVersion, and are held back where its bundle picks its own nodes or no node would fit.
                      maxProperties: 1000
                      type: object
                    tolerations:
                      description: Tolerations, as in a pod.
                      items:
                        properties:
                          effect:
                            enum:
                              - NoSchedule
                              - PreferNoSchedule
                              - NoExecute
                              - ""
                            type: string
                          key:
                            type: string
                          operator:
                            enum:
                              - Exists
                              - Equal
                              - ""
                            type: string
                          tolerationSeconds:
                            format: int64
                            type: integer
                          value:
                            type: string
                        type: object
                      maxItems: 1000
                      type: array
                  type: object
                exclude:
                  description: Subscriptions that never match.
                  properties:
                    namespaces:
                      description: Namespace names.
                      items:
                        maxLength: 63
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                        type: string
                      maxItems: 1000
                      type: array
                    packages:
                      description: Package names.
                      items:
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                        type: string
                      maxItems: 1000
                      type: array
                  type: object
                match:
                  description: All that are given must hold. Without any, every Subscription matches.
                  properties:
                    namespaceSelector:
                      description: The labels of the Subscription's namespace.
                      properties:
                        matchExpressions:
                          description: Requirements that must all hold.
                          items:
                            properties:
                              key:
                                description: The label's key.
                                type: string
                              operator:
                                description: How the label relates to the values.
                                enum:
                                  - In
                                  - NotIn
                                  - Exists
                                  - DoesNotExist
                                type: string
                              values:
                                description: At least one for In and NotIn, and none otherwise.
                                items:
                                  type: string
                                type: array
                            required:
                              - key
                              - operator
                            type: object
                          type: array
                        matchLabels:
                          additionalProperties:
                            type: string
                          description: Labels that must all have these values.
                          type: object
                      type: object
                    packages:
                      description: Package names, as in a Subscription's spec.name. An empty list matches every package.
                      items:
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                        type: string
                      maxItems: 1000
                      type: array
                  type: object
                mode:
                  default: Apply
                  description: Apply writes to the Subscriptions. Report only counts what differs.
                  enum:
                    - Apply
                    - Report
                  type: string
                priority:
                  default: 0
                  description: Where two policies disagree about an entry, the higher priority wins. A tie is a conflict.
                  format: int32
                  maximum: 2147483647
                  minimum: -2147483648
                  type: integer
                propagate:
                  description: The fields that a Subscription passes to its dependencies, unless it has the annotation berth.console/propagate.
                  items:
                    description: A field of `spec.config` that can be passed on to dependencies.
                    enum:
                      - nodeSelector
                      - tolerations
                      - affinity
                      - env
                      - envFrom
                    type: string
                  type: array
              type: object
            status:
              description: What Berth's controller last found.
              properties:
                conditions:
                  description: Valid says whether the spec can be used, and Ready whether every operator that it matches is in place or overriding.
                  items:
                    properties:
                      lastTransitionTime:
                        type: string
                      message:
                        type: string
                      reason:
                        type: string
                      status:
                        type: string
                      type:
                        type: string
                    type: object
                  type: array
                heldBack:
                  description: The operators that can't be given all of it.
                  minimum: 0
                  type: integer
                inPlace:
                  description: The operators that have all that it says.
                  minimum: 0
                  type: integer
                matched:
                  description: The operators that it matches, or that still hold its entries. Each is in one of the other counts.
                  minimum: 0
                  type: integer
                observedGeneration:
                  description: The generation of the spec that the counts are for.
                  format: int64
                  type: integer
                overriding:
                  description: The operators where something else wins, such as an entry of their own.
                  minimum: 0
                  type: integer
                wouldChange:
                  description: The operators that differ, and can be changed.
                  minimum: 0
                  type: integer
              type: object
          type: object
      served: true
      storage: true
      subresources:
        status: {}
