# Prometheus alerting rules.
groups:
  - name: drollery
    rules:
      - alert: DrolleryRequestsFail
        expr: >-
          sum(rate(drollery_http_request_seconds_count{status=~"5.."}[5m]))
          / sum(rate(drollery_http_request_seconds_count[5m])) > 0.01
        for: 5m
        annotations: {summary: More than 1% of requests fail.}
      - alert: DrolleryIsWaiting
        expr: sum by (error) (rate(drollery_outages_total[5m])) > 0
        for: 10m
        annotations: {summary: A server or a service is unavailable.}
      - alert: DrolleryParkedWork
        expr: max by (consumer) (drollery_parked_work) > 0
        annotations: {summary: An event kept failing and was parked.}
      - alert: DrolleryDiskIsNearlyFull
        expr: min by (disk) (drollery_disk_free_bytes) < 2e9
        for: 5m
        annotations: {summary: "Under 2 GB is free. Uploads are refused below the reserve."}
