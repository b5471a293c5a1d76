"""ReFrame tests, which test_backend.py runs."""

import reframe as rfm
import reframe.utility.sanity as sn
from reframe.core.builtins import parameter, run_before, sanity_function, variable


class Check(rfm.RunOnlyRegressionTest):
    valid_systems = ["*"]
    valid_prog_environs = ["*"]
    executable = "printenv"
    job_options = variable(str, value="")

    @run_before("run")
    def set_job_options(self):
        self.job.options = self.job_options.split()

    def output(self):
        with open(self.job.stdout) as lines:
            return lines.read().split()


@rfm.simple_test
class OtherCluster(Check):
    job_options = "--export=None --clusters=beta"
    prerun_cmds = ["sleep 3"]
    executable = "/usr/bin/printenv"
    executable_opts = ["SLURM_CLUSTER_NAME"]

    @sanity_function
    def ran_there(self):
        return sn.assert_eq((self.output(), self.job.nodelist), (["beta"], ["b1"]))


@rfm.simple_test
class FourNodes(Check):
    num_tasks = 4
    num_tasks_per_node = 1
    executable_opts = ["SLURMD_NODENAME"]

    @sanity_function
    def has_all_nodes(self):
        hosts = ["n1", "n2", "n3", "n4"]
        return sn.assert_eq((sorted(self.output()), self.job.nodelist), (hosts, hosts))


@rfm.simple_test
class Flexible(FourNodes):
    num_tasks = 0


@rfm.simple_test
class Partition(Check):
    job_options = "--partition=milan"
    executable_opts = ["SLURM_JOB_PARTITION"]

    @sanity_function
    def ran_in_milan(self):
        return sn.assert_eq(self.output(), ["milan"])


@rfm.simple_test
class Array(Check):
    size = parameter([2, 12])
    num_tasks = 2
    num_tasks_per_node = 1
    executable_opts = ["SLURM_ARRAY_TASK_ID"]
    # The first task ends last, and the second fails.
    prerun_cmds = ['[ "$SLURM_ARRAY_TASK_ID" != 0 ] || sleep 3']
    postrun_cmds = ['echo "$SLURM_ARRAY_TASK_ID" >&2', '[ "$SLURM_ARRAY_TASK_ID" != 1 ] || exit 3']

    @run_before("run")
    def set_job_options(self):
        self.job.options = [f"--array=0-{self.size - 1}", "--nodes=2"]

    @sanity_function
    def is_merged_in_order(self):
        indices = [str(index) for index in range(self.size)]
        return sn.all([
            sn.assert_eq(self.output(), [index for index in indices for _node in range(2)]),
            sn.assert_eq(sn.extractall(r"^\d+$", self.stderr), indices),
            sn.assert_eq(self.job.exitcode, 3),
            sn.assert_ge(len(self.job.nodelist), 2),
        ])


@rfm.simple_test
class Plain(Check):
    executable = "true"
    expected_code = variable(int, value=0)

    @sanity_function
    def has_its_exit_code(self):
        return sn.assert_eq(self.job.exitcode, self.expected_code)
