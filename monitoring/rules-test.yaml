# promtool test rules rules-test.yaml
rule_files: [rules.yaml]
tests:
  - name: all is well for half an hour, and then nothing is
    interval: 1m
    input_series:
      - {series: 'polyband_up{name="a"}', values: 1x30 0x30}
      - {series: 'polyband_up{name="b"}', values: 1x30}
      - {series: 'polyband_quiet_seconds{name="a"}', values: 0x60}
      - {series: 'polyband_quiet_seconds{name="b"}', values: 0x30 60+60x30}
      - {series: 'polyband_clock_lag_seconds{name="a"}', values: 1x30 90x30}
      - {series: 'polyband_clock_lag_seconds{name="b"}', values: 1x30 60+60x30}
      - {series: 'polyband_late_ticks_total{name="a"}', values: 7x30 8+1x30}
      - {series: 'polyband_queries{name="a",status="ok"}', values: 5x60}
      - {series: 'polyband_queries{name="a",status="stale"}', values: 0x30 1x30}
      - {series: 'polyband_dead_letters_total{name="a"}', values: 7x30 8+1x30}
      - {series: 'polyband_webhook_waiting{name="a"}', values: 1x60}
      - {series: 'polyband_webhook_failures_total{name="a"}', values: 7x30 8+1x30}
      - {series: 'polyband_view_estimated_accuracy{name="a",view="v"}', values: 1x30 0.5x30}
      - {series: 'flink_taskmanager_job_task_operator_polyband_offsetResets{job_name="a"}', values: 0x30 1x30}
      - {series: 'flink_taskmanager_job_task_operator_polyband_topicMissing{job_name="a"}', values: 0x30 1x30}
      - {series: 'flink_taskmanager_job_task_operator_polyband_solverFailures{job_name="a"}', values: 7x30 8+1x30}
      - {series: 'flink_taskmanager_job_task_operator_polyband_solveTimeMs{job_name="a"}', values: 9x30 2000x30}
      - {series: 'flink_taskmanager_job_task_operator_polyband_view_failedLookups{job_name="a",view="v"}', values: 7x30 8+1x30}
      - {series: 'flink_jobmanager_job_numRestarts{job_name="a"}', values: 7x30 8+1x30}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 30m, exp_samples: []}
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 55m
        exp_samples:
          - {labels: '{alertname="PolybandDown"}', value: 2}
          - {labels: '{alertname="PolybandNoTicks"}', value: 1}
          - {labels: '{alertname="PolybandLateTicks"}', value: 1}
          - {labels: '{alertname="PolybandClockLags"}', value: 1}
          - {labels: '{alertname="PolybandQueriesNotOk"}', value: 1}
          - {labels: '{alertname="PolybandDeadLetters"}', value: 1}
          - {labels: '{alertname="PolybandWebhookFails"}', value: 1}
          - {labels: '{alertname="PolybandViewInaccurate"}', value: 1}
          - {labels: '{alertname="PolybandTicksLost"}', value: 1}
          - {labels: '{alertname="PolybandInputHeldUp"}', value: 1}
          - {labels: '{alertname="PolybandSolverFails"}', value: 1}
          - {labels: '{alertname="PolybandBandsSlow"}', value: 1}
          - {labels: '{alertname="PolybandLookupsFail"}', value: 1}
          - {labels: '{alertname="PolybandRestarts"}', value: 1}
