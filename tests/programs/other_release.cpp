// Preloaded, it makes libslurm look like that of another release.

extern "C" long slurm_api_version() { return 1L << 16U; }
