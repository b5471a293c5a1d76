# For Snakemake 7. Later releases read config.v8+.yaml.
cluster: sdirect-submit
cluster-status: sdirect-status
cluster-cancel: sdirect-cancel
jobs: 100
# The checks share one request to the controller.
max-status-checks-per-second: 500
# Outputs may reach this host late, as on NFS.
latency-wait: 30
