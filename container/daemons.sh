# shellcheck shell=bash
# What the scripts that start daemons share.

export PATH=$PATH:/usr/sbin

# Root runs the controller and slurmdbd as the user slurm; anyone else runs them as themselves.
owner=$(id -un)
if ((EUID == 0)); then owner=slurm; fi
as_owner() { if ((EUID == 0)); then runuser -u "$owner" -- "$@"; else "$@"; fi; }

# await WHAT COMMAND...: repeats a command until it succeeds, for a minute at most.
await() {
  local what=$1 deadline=$((SECONDS + 60))
  shift
  until "$@" >/dev/null 2>&1; do
    if ((SECONDS > deadline)); then
      echo "gave up waiting for $what" >&2
      return 1
    fi
    sleep 0.05
  done
}

listening() { grep -qi ":$(printf %04x "$1") 0*:0000 0A" /proc/net/tcp /proc/net/tcp6; }
