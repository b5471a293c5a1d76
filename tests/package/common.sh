# shellcheck shell=bash
# What the tests of installed copies share. They run as root, and submit as labuser.

heading() { echo "package: $*"; }
fail() { echo "package: FAILED: $*" >&2; exit 1; }

# quietly COMMAND...: shows its output only if it fails.
quietly() { "$@" >/tmp/step.log 2>&1 || { cat /tmp/step.log >&2; fail "$*"; }; }

# prints PATTERN COMMAND...: it must succeed, and a line of its output must match.
prints() {
  quietly "${@:2}"
  grep -qE -- "$1" /tmp/step.log || { cat /tmp/step.log >&2; fail "no '$1' from: ${*:2}"; }
}

as_user() { runuser -u labuser -- "$@"; }

# runs_a_job PROGRAM: for a build of examples/submit_and_wait.cpp.
runs_a_job() { prints '^alpha:[0-9]+ completed on n\[3-4\]$' as_user "$@"; }

# runs_commands PROGRAM: the second line needs a cluster look-up, and so Slurm's plugins.
runs_commands() {
  prints '^hello from n[1-4]$' as_user "$1" run -- sh examples/hello.sh
  prints '^beta:[0-9]+$' as_user "$1" submit --wait -M beta -o /dev/null --wrap true
}
