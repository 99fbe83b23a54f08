"""A Slurm cluster of one node, with its own daemons, key and folder. It binds no cores, and makes no cgroups."""

import getpass
import os
import secrets
import shutil
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.support import needs
from tests.support.commands import PLYHALL, Background, free_port, wait_until

# The node claims more than it has, so that the cores of the machine do not decide what can be tested.
SETTINGS = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={controller_port}
SlurmdPort={node_port}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge.socket,cred_expire=5
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
KillWait=5
NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=8 RealMemory=32000
PartitionName=all Nodes=node Default=YES
"""


class Cluster:
    def __init__(self, settings):
        self._settings = settings

    def run(self, program, *arguments):
        """Run one of Slurm's commands, as someone who has activated plyhall's environment."""
        path = f"{Path(PLYHALL).parent}{os.pathsep}{os.environ['PATH']}"
        # Within a job of a real cluster, these would lead to that one.
        variables = {name: value for name, value in os.environ.items() if not name.startswith(("SLURM", "SBATCH"))}
        variables |= {"SLURM_CONF": str(self._settings), "PATH": path}
        command = [needs.program(program), *map(str, arguments)]
        done = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=30)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def jobs(self):
        """Those that wait, run or are being stopped."""
        return self.run("squeue", "--noheader", "--array", "--format=%i").split()

    def cancel_all(self):
        if jobs := self.jobs():
            self.run("scancel", *jobs)
            wait_until(lambda: not self.jobs())


@contextmanager
def running_cluster():
    munged, slurmctld, slurmd, _ = map(needs.program, ("munged", "slurmctld", "slurmd", "sbatch"))
    with ExitStack() as stack:
        folder = Path(tempfile.mkdtemp(prefix="slurm-"))  # pytest's folders are too long for a socket's path
        stack.callback(shutil.rmtree, folder)

        def start(*command):
            daemon = Background(command, folder / f"{Path(command[0]).name}.log", cwd=folder)
            stack.callback(daemon.discard)
            return daemon

        (key := folder / "munge.key").touch(0o600)
        key.write_bytes(secrets.token_bytes(128))
        files = [f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed")]
        # Without --force, it insists that every user can reach its socket.
        start(munged, "--foreground", "--force", f"--socket={folder}/munge.socket", *files).wait_for("Created")
        ports = {"controller_port": free_port(), "node_port": free_port()}
        (settings := folder / "slurm.conf").write_text(SETTINGS.format(folder=folder, user=getpass.getuser(), **ports))
        start(slurmctld, "-D", "-f", settings).wait_for("Running as primary")
        start(slurmd, "-D", "-f", settings, "-N", "node").wait_for("slurmd started")
        cluster = Cluster(settings)
        wait_until(lambda: cluster.run("sinfo", "--noheader", "--format=%T") == "idle")
        stack.callback(cluster.cancel_all)
        yield cluster
