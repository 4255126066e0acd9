groups:
  - name: kubezod
    rules:
      - alert: KubezodPassesFailing
        expr: |
          sum by (kubezod_controller_name) (rate(kubezod_controller_reconcile_duration_count{kubezod_controller_reconcile_outcome="error"}[10m]))
            / sum by (kubezod_controller_name) (rate(kubezod_controller_reconcile_duration_count[10m])) > 0.2
        for: 15m
        annotations:
          summary: Over a fifth of the passes of {{ $labels.kubezod_controller_name }} fail.

      # The second half catches a first panic, whose series begins at 1 and so shows no increase.
      - alert: KubezodPanic
        expr: |
          increase(kubezod_controller_reconcile_duration_count{kubezod_controller_reconcile_outcome="panic"}[10m]) > 0
            or (kubezod_controller_reconcile_duration_count{kubezod_controller_reconcile_outcome="panic"}
              unless kubezod_controller_reconcile_duration_count{kubezod_controller_reconcile_outcome="panic"} offset 10m)
        annotations:
          summary: A pass of {{ $labels.kubezod_controller_name }} panicked, and is not retried.

      - alert: KubezodPassStuck
        expr: kubezod_controller_reconcile_longest_unfinished_duration > 600
        annotations:
          summary: A pass of {{ $labels.kubezod_controller_name }} has run for over 10 minutes.

      - alert: KubezodWatchStalled
        expr: kubezod_controller_watch_age > 900
        annotations:
          summary: "{{ $labels.kubezod_controller_name }} has not heard of {{ $labels.kubezod_controller_watch_resource }} for 15 minutes."

      - alert: KubezodNoLeader
        expr: max by (kubezod_controller_name) (kubezod_controller_leader) == 0
        for: 5m
        annotations:
          summary: No replica leads {{ $labels.kubezod_controller_name }}.
