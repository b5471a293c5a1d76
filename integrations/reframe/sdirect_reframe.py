"""The ReFrame scheduler backend `sdirect`. A site's configuration file imports this module.

Job scripts and node filters are those of ReFrame's Slurm backend. All that concerns a submitted
job goes through the sdirect command.
"""

from __future__ import annotations

import json
import os
import re
import shlex
import subprocess
import time
from datetime import datetime
from typing import Any, Sequence

from reframe.core.backends import register_scheduler
from reframe.core.exceptions import JobBlockedError, JobError, JobSchedulerError
from reframe.core.logging import getlogger
from reframe.core.schedulers import Job
from reframe.core.schedulers.slurm import SlurmJobScheduler

# With these errors, Slurm has answered and has no outcome. Any other may pass.
NO_OUTCOME = ("not_found", "incomplete", "no_accounting")


def ask(arguments: Sequence[str], jobs: Sequence[SdirectJob]) -> list[Any]:
    """Runs a command that prints an object for each job. A job's error is in its object."""
    done = subprocess.run(["sdirect", *arguments, "--json", "-"], check=False, capture_output=True,
                          input="\n".join(job.jobid for job in jobs), text=True, errors="replace")
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    if len(replies) != len(jobs):
        raise JobSchedulerError(f"sdirect {arguments[0]} failed: {done.stderr.strip()}")
    return replies


def has_no_outcome(status: Any) -> bool:
    return status["error"] is not None and status["error"]["kind"] in NO_OUTCOME


def exit_code_of(status: Any) -> int:
    """As a shell gives it, and 0 only for success: Slurm gives a cancelled job 0 too."""
    if status["succeeded"]:
        return 0
    return int(128 + status["signal"] if status["signal"] else status["exit_code"] or 1)


class SdirectJob(Job):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._is_array = False
        self._is_cancelling = False
        self._is_finished = False
        self._is_merged = False
        self._pending_since = 0.0
        self._polls_blocked = 0

    @property
    def is_array(self) -> bool:
        return self._is_array

    @property
    def is_cancelling(self) -> bool:
        return self._is_cancelling


@register_scheduler("sdirect")
class SdirectScheduler(SlurmJobScheduler):
    def __init__(self) -> None:
        super().__init__()
        self._warnings: set[str] = set()
        # An option that this release of ReFrame does not have is None.
        reasons = self.get_option("slurm_job_cancel_reasons")
        self._blocking_reasons = set(["ReqNodeNotAvail"] if reasons is None else reasons)
        # Releases without that list cancel a job only if Slurm names the nodes that it lacks.
        self._blocking_words = "UnavailableNodes" if reasons is None else ""
        self._patience = self.get_option("slurm_pending_job_reason_poll_freq") or 10
        if self.get_option("ignore_reqnodenotavail"):
            self._blocking_reasons.discard("ReqNodeNotAvail")

    def make_job(self, *args: Any, **kwargs: Any) -> SdirectJob:
        if clusters := self.get_option("slurm_multi_cluster_mode"):
            kwargs["sched_access"] = [*(kwargs.get("sched_access") or []),
                                      "-M " + ",".join(clusters)]
        return SdirectJob(*args, **kwargs)

    def submit(self, job: SdirectJob) -> None:
        while error := (reply := self._submit_once(job))["error"]:
            # Such a job may exist, whatever the site's patterns say.
            if error["kind"] == "in_doubt" or not any(
                    re.search(pattern, error["message"]) for pattern in self._resubmit_on_errors):
                raise JobSchedulerError(error["message"])
            self._warn_once(f"{error['message']}; submitting again")
            time.sleep(2)
        job._submit_time = job._pending_since = time.time()
        for note in reply["notes"]:
            self._warn_once(note)

    def _warn_once(self, text: str) -> None:
        if text not in self._warnings:
            self._warnings.add(text)
            getlogger().warning(f"sdirect: {text}")

    def _submit_once(self, job: SdirectJob) -> Any:
        access = job.sched_access if self.get_option("sched_access_in_submit") else []
        allowed = self.get_option("slurm_envvar_whitelist")
        environment = {name: value for name, value in os.environ.items()
                       if allowed is None or name in allowed or not name.startswith("SBATCH_")}
        # A session of its own keeps Ctrl-C from it, as a second signal would end it at once.
        process = subprocess.Popen(
            ["sdirect", "submit", "--json", *shlex.split(" ".join(access)), "--",
             job.script_filename],
            env=environment, start_new_session=True, stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, errors="replace")
        interruption = None
        try:
            output, errors = process.communicate(timeout=self._submit_timeout)
        except BaseException as cause:
            # At a first signal, sdirect ends its retries but not a request, so no id is lost.
            process.terminate()
            output, errors = process.communicate()
            interruption = None if isinstance(cause, subprocess.TimeoutExpired) else cause
        reply = json.loads(output) if output else None
        job._jobid = reply["job"] if reply else None
        if interruption:
            if job.jobid:
                self.cancel(job)
            raise interruption
        if not reply:
            raise JobSchedulerError(f"sdirect submit failed: {errors.strip()}")
        return reply

    def poll(self, *jobs: SdirectJob | None) -> None:
        unfinished = [job for job in jobs if job is not None and not job._is_finished]
        if not unfinished:
            return
        # ReFrame polls each partition up to ten times a second. They all share one request.
        doubtful = []
        for job, status in self._look(["status", "--max-age=1s"], unfinished):
            if has_no_outcome(status):
                doubtful.append(job)
            else:
                self._update(job, status)
        if doubtful:
            # Accounting may only be behind, and a wait gives it the time to catch up.
            for job, status in self._look(["wait", "--timeout=45s"], doubtful):
                self._update(job, status)

    def _look(self, arguments: list[str], jobs: list[SdirectJob]) -> list[tuple[SdirectJob, Any]]:
        """Leaves out the jobs about which nobody could be asked."""
        try:
            statuses = ask(arguments, jobs)
        except JobSchedulerError as error:
            # As on a host that gets its configuration from a controller that is down.
            self._warn_once(f"{error}; still waiting")
            return []
        answers = []
        for job, status in zip(jobs, statuses):
            if status["error"] and status["state"] == "UNKNOWN" and not has_no_outcome(status):
                self._warn_once(f"{status['error']['message']}; still waiting")
            else:
                answers.append((job, status))
        return answers

    def _update(self, job: SdirectJob, status: Any) -> None:
        job._state = status["state"]
        if status["nodes"]:
            job._nodelist = status["nodes"]
        if status["finished"] or has_no_outcome(status):
            self._finish(job, status)
        elif job.state != "PENDING":
            job._pending_since = time.time()
        elif not job.is_cancelling:
            self._cancel_if_stuck(job, status)

    def _finish(self, job: SdirectJob, status: Any) -> None:
        job._is_finished = True
        if status["end_time"]:
            end = datetime.strptime(status["end_time"], "%Y-%m-%dT%H:%M:%S%z")
            job._completion_time = end.timestamp()
        if status["state"] != "UNKNOWN":
            job._exitcode = exit_code_of(status)
        elif not job._exception:
            job._exception = JobError(f"the job {status['explanation']}", job.jobid)

    def _cancel_if_stuck(self, job: SdirectJob, status: Any) -> None:
        blocked = (status["reason"] in self._blocking_reasons
                   and self._blocking_words in status["explanation"])
        job._polls_blocked = job._polls_blocked + 1 if blocked else 0
        if job._polls_blocked >= self._patience or status["reason"] == "DependencyNeverSatisfied":
            error = JobBlockedError(f"job cancelled because it was blocked ({status['reason']}): "
                                    f"it {status['explanation']}", job.jobid)
        elif job.max_pending_time and time.time() - job._pending_since >= job.max_pending_time:
            error = JobError("maximum pending time exceeded", job.jobid)
        else:
            return
        try:
            self.cancel(job)
            job._exception = error
        except JobSchedulerError as failure:
            self.log(f"{failure}; the next poll tries again")

    def finished(self, job: SdirectJob) -> bool:
        # Only once, as ReFrame waits for the job again while it handles the error.
        if job._is_finished and job._exception:
            error, job._exception = job._exception, None
            raise error
        return job._is_finished

    def wait(self, job: SdirectJob) -> None:
        started = time.monotonic()
        while not job._is_finished:
            self.poll(job)
            if job.state == "RUNNING" and not job._is_finished:
                # It comes back after a requeue, for the checks of a pending job.
                for _, status in self._look(["wait", "--max-pending=2s"], [job]):
                    self._update(job, status)
            if not job._is_finished:
                time.sleep(min(max((time.monotonic() - started) / 10, 0.25), 10))
        self.finished(job)
        if job.is_array and not job._is_merged:
            job._is_merged = True
            self._merge(job, job.stdout)
            self._merge(job, job.stderr, "--stderr")

    def _merge(self, job: SdirectJob, name: str, *options: str) -> None:
        path = os.path.join(job.workdir, name)
        # A test's own --output may name the same file.
        with open(path + ".merging", "wb") as merged:
            done = subprocess.run(["sdirect", "logs", *options, job.jobid], check=False,
                                  stdout=merged, stderr=subprocess.PIPE)
        if done.returncode != 0:
            raise JobError(f"cannot merge the array's output: "
                           f"{done.stderr.decode(errors='replace').strip()}", job.jobid)
        os.replace(merged.name, path)

    def cancel(self, job: SdirectJob) -> None:
        self.cancel_many([job])

    def cancel_many(self, jobs: Sequence[SdirectJob]) -> None:
        jobs = [job for job in jobs if not job._is_finished]
        failures = []
        for job, reply in zip(jobs, ask(["cancel"], jobs) if jobs else []):
            if reply["error"]:
                failures.append(f"cannot cancel {job.jobid}: {reply['error']['message']}")
            else:
                job._is_cancelling = True
        if failures:
            raise JobSchedulerError("; ".join(failures))
