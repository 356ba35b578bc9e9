"""A real SLURM cluster of two stand-in nodes with four GPUs each, in a network namespace of its own.
Needs root.
"""

import os
import shutil
import socket
import stat
import subprocess
import time
from contextlib import ExitStack, contextmanager

PROGRAMS = ("munged", "slurmctld", "slurmd", "sbatch", "ip", "nsenter", "unshare")
NODES = ("node1", "node2")
SETTINGS = """
ClusterName=namesake
SlurmctldHost={host}(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket,cred_expire=10
CredType=cred/munge
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool/%n
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd-%n.pid
SlurmctldLogFile={folder}/slurmctld.log
SlurmdLogFile={folder}/slurmd-%n.log
MinJobAge=7200
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
DefMemPerNode=100
JobAcctGatherType=jobacct_gather/linux
JobAcctGatherFrequency=task=3
JobAcctGatherParams=OverMemoryKill
PreemptType=preempt/partition_prio
PreemptMode=CANCEL
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0
ReturnToService=1
GresTypes=gpu
NodeName=DEFAULT CPUs=8 RealMemory=64000 Gres=gpu:4
NodeName=node1 NodeHostname={host} NodeAddr=127.0.0.1 Port=7001
NodeName=node2 NodeHostname={host} NodeAddr=127.0.0.1 Port=7002
PartitionName=work Nodes=ALL Default=YES MaxTime=1-00:00:00 State=UP PriorityTier=1
PartitionName=urgent Nodes=ALL State=UP PriorityTier=2
"""


def wait_for(condition, seconds, what):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(1)
    return found


@contextmanager
def running(command):
    with subprocess.Popen(command, stdin=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def cluster(folder):
    """Gives the words that run a command as a user of the cluster."""
    _configure(folder)
    with ExitStack() as stack:
        holder = stack.enter_context(running(["unshare", "--net", "sleep", "infinity"]))
        network = f"/proc/{holder.pid}/ns/net"
        wait_for(lambda: os.stat(network).st_ino != os.stat("/proc/self/ns/net").st_ino, 10, "the namespace")  # noqa: PTH116
        variables = [f"SLURM_CONF={folder}/slurm.conf", f"PATH={folder}/bin{os.pathsep}{os.environ['PATH']}"]
        inside = ["nsenter", f"--net={network}", "env", *variables]
        subprocess.run([*inside, "ip", "link", "set", "lo", "up"], check=True)
        # The C library resolves no IPv4 address on a machine whose only one is 127.0.0.1.
        subprocess.run([*inside, "ip", "address", "add", "127.0.0.2/8", "dev", "lo"], check=True)
        files = [f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed")]
        stack.enter_context(
            running(["munged", "--foreground", "--force", f"--socket={folder}/munge.socket", *files])
        )
        wait_for((folder / "munge.socket").exists, 30, "munge")
        for daemon in (["slurmctld"], *(["slurmd", "-N", node] for node in NODES)):
            stack.enter_context(running([*inside, *daemon, "-D"]))
        stack.callback(subprocess.run, [*inside, "scancel", "--signal=KILL", "--full", "--user=root"])
        state = [*inside, "sinfo", "--noheader", "--format=%D %T"]
        wait_for(lambda: b"2 idle\n" in subprocess.run(state, capture_output=True).stdout, 120, "the nodes")
        yield inside


def _configure(folder):
    for name in ("state", "bin", *(f"spool/{node}" for node in NODES)):
        (folder / name).mkdir(parents=True)
    (folder / "slurm.conf").write_text(
        SETTINGS.format(folder=folder, host=socket.gethostname().split(".")[0])
    )
    # The devices null, zero, full and random.
    for index, minor in enumerate((3, 5, 7, 8)):
        os.mknod(folder / f"gpu{index}", stat.S_IFCHR | 0o666, os.makedev(1, minor))
    (folder / "gres.conf").write_text(f"Name=gpu File={folder}/gpu[0-3]\n")
    (folder / "munge.key").touch(0o600)
    (folder / "munge.key").write_bytes(os.urandom(128))
    # Snakemake's job step drops SLURM_CONF before it calls srun.
    (folder / "bin" / "srun").write_text(
        f'#!/bin/sh\nSLURM_CONF={folder}/slurm.conf exec {shutil.which("srun")} "$@"\n'
    )
    (folder / "bin" / "srun").chmod(0o755)
