"""The backend under the ReFrame that is importable, on real daemons.

With SCHEDULER=slurm, the same tests run on ReFrame's own backend.
"""

import re
import signal
import time

import pytest
from reframe import VERSION

from conftest import CHECKOUT, eventually, sh

RELEASE = tuple(map(int, VERSION.split(".")[:2]))
POLICIES = ["--exec-policy=async", "--exec-policy=serial"]


def states():
    return sh("squeue -h -t all -o %T")


@pytest.fixture
def namesake():
    """Alpha's job with the number that beta's next job will have."""
    last = sh("sbatch -M beta --parsable -o /dev/null --wrap true")
    number = int(last.split(";")[0]) + 1
    while int(sh("sbatch --parsable --hold --wrap true")) < number:
        pass
    return number


def test_cancel_reaches_the_other_cluster(reframe, namesake):
    before = sh(f"squeue -h -t all -j {namesake} -o %T")
    session = reframe("Plain", "-S", "max_pending_time=1s", access=["--clusters=beta", "--hold"])
    assert not session.passes()
    assert session.says("maximum pending time exceeded")
    assert sh(f"squeue -M beta -h -t all -j {namesake} -o %T").endswith("CANCELLED")
    assert sh(f"squeue -h -t all -j {namesake} -o %T") == before


def test_failure_job_on_another_cluster(reframe, namesake):
    assert reframe("OtherCluster").passes()


def test_failure_half_a_node_list(reframe):
    assert reframe("FourNodes").passes()


def test_failure_wrong_partition(reframe):
    assert reframe("Partition", variables={"SBATCH_PARTITION": "rome"}).passes()


@pytest.mark.parametrize("size", [2, 12])
def test_failure_misread_array(reframe, size):
    assert reframe(f"Array%size={size}$").passes()


def test_node_list_is_whole_after_a_slow_epilog(reframe, cluster, tmp_path):
    epilog = tmp_path / "epilog"
    epilog.write_text('#!/bin/sh\n[ "$SLURMD_NODENAME" != n3 ] || /bin/sleep 4\n')
    epilog.chmod(0o755)
    cluster.start(f"Epilog={epilog}")
    assert reframe("FourNodes").passes()


def test_the_manuals_configuration(reframe, tmp_path):
    settings = tmp_path / "manual.py"
    sh(f"cd {CHECKOUT}; tests/support/blocks python docs/integrations.md >{settings}")
    session = reframe("Plain", "-C", f":{settings}", "--system=site", "--report-file=report.json")
    assert session.passes()
    assert '"beta:' in (tmp_path / "report.json").read_text()


def test_flexible_allocation(reframe, cluster):
    cluster.start()
    assert reframe("Flexible").passes()


@pytest.mark.parametrize("ending, code", [("exit 9", 9), ("kill -9 $$", 137)])
def test_exit_code(reframe, ending, code):
    assert reframe("Plain", "-S", f"postrun_cmds={ending}", "-S", f"expected_code={code}").passes()


def test_cancelled_job_is_no_success(reframe, cluster):
    cluster.start()
    session = reframe("Plain", access=["--hold"])
    eventually(states)
    sh("scancel --me")
    assert not session.passes()
    assert session.says("1 != 0")


def test_vanished_job_is_an_error(reframe, cluster):
    cluster.start()
    session = reframe("Plain", access=["--hold"])
    eventually(states)
    cluster.stop_controller()
    sh(f"rm {cluster.folder}/state/job_state*")
    cluster.start_controller()
    assert not session.passes()
    assert session.says("has no accounting")


@pytest.mark.parametrize("policy", POLICIES)
def test_blocked_job_is_cancelled(reframe, cluster, policy):
    cluster.start()
    sh("scontrol update node=n2 state=down reason=test")
    session = reframe("Plain", policy, access=["--nodelist=n2"])
    assert not session.passes()
    assert session.says("blocked (ReqNodeNotAvail)")
    assert states() == "CANCELLED"


def test_job_whose_dependency_failed_is_cancelled(reframe):
    failed = sh("sbatch --parsable -o /dev/null --wrap 'sleep 5; false'")
    session = reframe("Plain", access=[f"--dependency=afterok:{failed}"])
    assert not session.passes()
    assert session.says("blocked (DependencyNeverSatisfied)")


def test_blocked_job_can_be_left_to_wait(reframe, cluster):
    cluster.start()
    sh("scontrol update node=n2 state=down reason=test")
    session = reframe("Plain", access=["--nodelist=n2"],
                      sched_options={"ignore_reqnodenotavail": True})
    eventually(lambda: "ReqNodeNotAvail" in sh("squeue -h -o %r"))
    time.sleep(4)
    sh("scontrol update node=n2 state=resume")
    assert session.passes()


@pytest.mark.skipif(RELEASE < (4, 10), reason="these settings are newer")
def test_newer_settings(reframe):
    session = reframe("Plain", access=["--hold"], sched_options={
        "slurm_job_cancel_reasons": ["JobHeldUser"], "sched_access_in_submit": True,
        "slurm_multi_cluster_mode": ["beta"], "slurm_envvar_whitelist": ["SBATCH_ACCOUNT"],
    }, variables={"SBATCH_ACCOUNT": "kept", "SBATCH_RESERVATION": "dropped"})
    assert not session.passes()
    job = re.search(r"jobid=beta:(\d+)\] .*blocked \(JobHeldUser\)", session.log.read_text())
    assert sh(f"squeue -M beta -h -t all -j {job[1]} -o '%T %a'").endswith("CANCELLED kept")


def test_refusal_is_named_or_retried(reframe, cluster):
    cluster.start()
    session = reframe("Plain", access=["--partition=late"])
    assert not session.passes()
    assert session.says("partition")

    session = reframe("Plain", access=["--partition=late"],
                      sched_options={"resubmit_on_errors": ["[Ii]nvalid partition"]})
    eventually(lambda: session.says("submitting again"))
    sh("scontrol create PartitionName=late Nodes=ALL")
    assert session.passes()
    assert states() == "COMPLETED"


def test_outage_is_waited_out(reframe, cluster):
    cluster.start()
    session = reframe("Plain", access=["--hold"])
    eventually(states)
    cluster.stop_controller()
    eventually(lambda: session.says("still waiting"))
    cluster.start_controller()
    sh("scontrol release 1")
    assert session.passes()


def test_unreadable_configuration_is_waited_out(reframe, cluster):
    cluster.start()
    session = reframe("Plain", access=["--hold"])
    eventually(states)
    configuration = cluster.folder / "slurm.conf"
    configuration.chmod(0)
    eventually(lambda: session.says("still waiting"))
    configuration.chmod(0o644)
    sh("scontrol release 1")
    assert session.passes()


def test_control_c_cancels(reframe, cluster):
    cluster.start()
    session = reframe("Plain", "-S", "prerun_cmds=sleep 600")
    eventually(lambda: states() == "RUNNING")
    session.press_control_c()
    assert not session.passes()
    eventually(lambda: states() == "CANCELLED")


def test_control_c_during_a_submission_leaves_no_job(reframe, cluster):
    cluster.start("MessageTimeout=60")
    cluster.signal_controller(signal.SIGSTOP)
    session = reframe("Plain", access=["--hold"])
    eventually(lambda: sh(f"pgrep -P {session.process.pid} -x sdirect || true"))
    time.sleep(1)
    session.press_control_c()
    time.sleep(1)
    cluster.signal_controller(signal.SIGCONT)
    assert not session.passes()
    assert states() == "CANCELLED"


def test_polls_share_about_one_request_a_second(reframe, cluster):
    cluster.start()
    started = time.monotonic()
    assert reframe("Plain", "--repeat=30", "-S", "prerun_cmds=sleep 5").passes()
    requests = re.findall(r"REQUEST_JOB_\w*INFO\w* .*count:(\d+)", sh("sdiag"))
    # Each round of submissions outdates the shared listing.
    assert 0 < sum(map(int, requests)) <= time.monotonic() - started + 5
