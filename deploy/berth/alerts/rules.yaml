groups:
  - name: berth
    rules:
      - alert: BerthControllerDown
        expr: absent(berth_controller_active == 1)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: No Berth controller is active.
          description: New operators get no placement, and Berth's other alerts can't fire.
      - alert: BerthOperatorsDown
        expr: sum(max by (state) (berth_operators{state=~"blocked|down|failed"})) > 0
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: Some operators don't run.
          description: Run berth doctor, or open Berth's Overview, for the cause and the fix.
      - alert: BerthPolicyInvalid
        expr: max(berth_policies{state="invalid"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A SubscriptionPolicy is invalid, and changes nothing.
          description: Its Valid condition names the field.
      - alert: BerthPolicyNotInPlace
        expr: max by (state) (berth_policy_operators{mode="Apply", state=~"heldBack|wouldChange"}) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Some operators lack what a SubscriptionPolicy says.
          description: The policy's page in Berth gives the reason for each.
