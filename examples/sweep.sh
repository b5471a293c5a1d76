#!/bin/sh
#SBATCH --time=5
echo "trying setting $SLURM_ARRAY_TASK_ID"
[ "$SLURM_ARRAY_TASK_ID" != 2 ] || exit 3
