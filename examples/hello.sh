#!/bin/sh
#SBATCH --time=5
# shellcheck disable=SC2016 # each task expands it
srun sh -c 'echo "hello from $SLURMD_NODENAME"'
