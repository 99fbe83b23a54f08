#!/bin/bash
# One worker for each job. docs/how-to/workers.md explains it. For eight workers:
#
#     sbatch --array=1-8 deploy/worker.sbatch https://games.example.org ~/.plyhall-worker-token
#
# Options that you give to sbatch win over these. A worker never ends by itself, so it has a time limit.
#SBATCH --job-name=plyhall-worker
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=4
#SBATCH --mem-per-cpu=2560M
#SBATCH --time=04:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

fail() {
  echo "worker.sbatch: $1" >&2
  exit 2
}

[ -n "${SLURM_CPUS_ON_NODE:-}" ] || fail "give this script to sbatch, or run plyhall worker yourself"
[ $# = 2 ] || fail "give the server's address, and then a file that holds the workers' token"
command -v plyhall >/dev/null || fail "plyhall is not on this node's PATH; activate its environment before sbatch"
# The message leaves out the argument, in case that is the token itself.
[[ -f $2 && -r $2 && -s $2 ]] || fail "the token's file is empty, or cannot be read on this node"

# Every user of a cluster can read a job's command line.
PLYHALL_TOKEN=$(<"$2")
export PLYHALL_TOKEN

# Where Slurm binds no cores, the worker would count all of the node's as its own. It takes at most 256 slots.
slots=$((SLURM_CPUS_ON_NODE < 256 ? SLURM_CPUS_ON_NODE : 256))

exec plyhall worker --server "$1" --slots "$slots"
