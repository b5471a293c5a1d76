# Needs snakemake-executor-plugin-cluster-generic.
executor: cluster-generic
cluster-generic-submit-cmd: sdirect-submit
cluster-generic-status-cmd: sdirect-status
cluster-generic-cancel-cmd: sdirect-cancel
cluster-generic-cancel-nargs: 1000
jobs: 100
# The checks share one request to the controller.
max-status-checks-per-second: 500
# Outputs may reach this host late, as on NFS.
latency-wait: 30
