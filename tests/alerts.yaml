# For promtool. Two replicas are scraped, and only the leader has counts.
rule_files: [../deploy/berth/alerts/rules.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'berth_controller_active{pod="a"}', values: 1x60}
      - {series: 'berth_controller_active{pod="b"}', values: 0x60}
      - {series: 'berth_operators{pod="a", state="ready"}', values: 12x60}
      - {series: 'berth_operators{pod="a", state="down"}', values: 1x9 0x50}
      - {series: 'berth_policies{pod="a", state="invalid"}', values: 0x60}
      - {series: 'berth_policy_operators{pod="a", mode="Report", state="wouldChange"}', values: 3x60}
      - {series: 'berth_policy_operators{pod="a", mode="Apply", state="overriding"}', values: 2x60}
    promql_expr_test:
      - {expr: 'ALERTS{alertstate="firing"}', eval_time: 16m, exp_samples: []}
      - {expr: ALERTS, eval_time: 50m, exp_samples: []}
  - interval: 1m
    input_series:
      - {series: 'berth_controller_active{pod="a"}', values: 0x60}
      - {series: 'berth_operators{pod="a", state="down"}', values: 1x60}
      - {series: 'berth_policies{pod="a", state="invalid"}', values: 1x60}
      - {series: 'berth_policy_operators{pod="a", mode="Apply", state="heldBack"}', values: 1x60}
    promql_expr_test:
      - expr: 'count by (alertname) (ALERTS{alertstate="firing"})'
        eval_time: 35m
        exp_samples:
          - {labels: '{alertname="BerthControllerDown"}', value: 1}
          - {labels: '{alertname="BerthOperatorsDown"}', value: 1}
          - {labels: '{alertname="BerthPolicyInvalid"}', value: 1}
          - {labels: '{alertname="BerthPolicyNotInPlace"}', value: 1}
