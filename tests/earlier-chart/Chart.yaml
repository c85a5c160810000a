apiVersion: v2
name: berth
description: A console and controller that decide where operators and hosted-cluster VMs run
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.27.0-0"
