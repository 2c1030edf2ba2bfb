# Prometheus alert rules for Polyband. docs/operations.md says what each means, and where to look.
# The thresholds suit the default lateness.
groups:
  # Scrape /metrics of `polyband dashboard` or `polyband run`.
  - name: polyband-dashboard
    rules:
      - alert: PolybandDown
        expr: polyband_up == 0 or absent(polyband_up) or (max_over_time(polyband_up[1h]) unless polyband_up)
        for: 1m
        labels: {severity: page}
        annotations: {summary: "The job {{ $labels.name }} does not report, or its dashboard is not being scraped."}
      - alert: PolybandNoTicks
        expr: polyband_quiet_seconds > 300
        labels: {severity: warn}
        annotations: {summary: "The job {{ $labels.name }} has read no tick for five minutes."}
      - alert: PolybandLateTicks
        expr: increase(polyband_late_ticks_total[5m]) > 0
        labels: {severity: warn}
        annotations: {summary: "Ticks of {{ $labels.name }} come too late for its results."}
      - alert: PolybandClockLags
        expr: polyband_clock_lag_seconds > 60 unless polyband_quiet_seconds > 60
        for: 5m
        labels: {severity: page}
        annotations: {summary: "The results of {{ $labels.name }} are over a minute old, though ticks come."}
      - alert: PolybandQueriesNotOk
        expr: sum without (status) (polyband_queries{status!="ok"}) > 0
        for: 1m
        labels: {severity: page}
        annotations: {summary: "{{ $value }} queries of {{ $labels.name }} are not ok."}
      - alert: PolybandDeadLetters
        expr: increase(polyband_dead_letters_total[5m]) > 0
        labels: {severity: warn}
        annotations: {summary: "The job {{ $labels.name }} sets records aside."}
      - alert: PolybandWebhookFails
        expr: polyband_webhook_waiting > 0 and increase(polyband_webhook_failures_total[5m]) > 0
        for: 2m
        labels: {severity: page}
        annotations: {summary: "Changes of alerts of {{ $labels.name }} do not reach the webhook."}
      - alert: PolybandViewInaccurate
        expr: polyband_view_estimated_accuracy < 0.9
        for: 10m
        labels: {severity: warn}
        annotations: {summary: "The view {{ $labels.view }} of {{ $labels.name }} answers from old values."}

  # Scrape Flink's Prometheus reporter, on the JobManager and on every TaskManager.
  - name: polyband-flink
    rules:
      - alert: PolybandTicksLost
        expr: sum by (job_name) (flink_taskmanager_job_task_operator_polyband_offsetResets) > 0
        labels: {severity: page}
        annotations: {summary: "Ticks of {{ $labels.job_name }} were deleted unread."}
      - alert: PolybandInputHeldUp
        expr: >-
          sum by (job_name) (flink_taskmanager_job_task_operator_polyband_topicMissing) > 0
          or sum by (job_name) (flink_taskmanager_job_task_operator_polyband_partitionsWithoutSchema) > 0
        for: 1m
        labels: {severity: page}
        annotations: {summary: "The job {{ $labels.job_name }} waits for a topic that is gone, or for a schema registry."}
      - alert: PolybandSolverFails
        expr: sum by (job_name) (increase(flink_taskmanager_job_task_operator_polyband_solverFailures[15m])) > 0
        labels: {severity: warn}
        annotations: {summary: "A solver of {{ $labels.job_name }} fails."}
      - alert: PolybandBandsSlow
        expr: >-
          max by (job_name) (flink_taskmanager_job_task_operator_polyband_loopDelayMs) > 1000
          or max by (job_name) (flink_taskmanager_job_task_operator_polyband_solveTimeMs) > 1000
        for: 10m
        labels: {severity: warn}
        annotations: {summary: "Bands of {{ $labels.job_name }} take over a second."}
      - alert: PolybandLookupsFail
        expr: sum by (job_name, view) (increase(flink_taskmanager_job_task_operator_polyband_view_failedLookups[5m])) > 0
        for: 10m
        labels: {severity: warn}
        annotations: {summary: "Look-ups of the view {{ $labels.view }} of {{ $labels.job_name }} keep failing."}
      - alert: PolybandRestarts
        expr: >-
          sum by (job_name) (increase(flink_jobmanager_job_numRestarts[10m])) > 0
          or sum by (job_name) (increase(flink_jobmanager_job_numberOfFailedCheckpoints[10m])) > 0
        labels: {severity: warn}
        annotations: {summary: "The job {{ $labels.job_name }} has restarted, or a checkpoint has failed."}
