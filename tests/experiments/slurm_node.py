"""A real SLURM of one node, from Debian's packages, with all that it keeps in a temporary folder.

It has a network of loopback alone, since `srun` listens on every address that there is, and process ids
of its own, so that no daemon or job outlives it.
"""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

CLIENTS = ("sbatch", "srun", "squeue", "sacct", "scancel", "scontrol", "sinfo")

_PROGRAMS = ("munged", "slurmctld", "slurmd", "ip", "unshare", "nsenter", "setpriv", *CLIENTS)
_APART = ["unshare", "--net", "--pid", "--mount-proc", "--kill-child"]
_CONFIG = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
AuthInfo=socket={folder}/munge.socket,cred_expire=10
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
SlurmctldLogFile={folder}/slurmctld.log
SlurmdLogFile={folder}/slurmd.log
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
ReturnToService=2
MessageTimeout=60
KillWait=2
NodeName=node NodeHostname={host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=64000
PartitionName=main Nodes=node Default=YES State=UP
"""
_DAEMONS = """
ip link set lo up
ip address add 127.0.0.2/8 dev lo  # with 127.0.0.1 alone, getaddrinfo takes IPv4 for absent
munged --foreground --force --key-file=$PWD/munge.key --socket=$PWD/munge.socket \
    --pid-file=$PWD/munge.pid --seed-file=$PWD/munge.seed &
until [ -S munge.socket ]; do sleep 0.1; done
slurmctld -D &
slurmd -D -N node &
wait
"""


def why_it_cannot_run():
    if missing := [name for name in _PROGRAMS if not shutil.which(name)]:
        return f"needs SLURM's and munge's packages, and iproute2: no {', '.join(missing)}"
    if os.geteuid() or subprocess.run([*_APART, "true"], capture_output=True).returncode:
        return "needs root, and the right to make namespaces"
    return None


def wait_until(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.2)
    return found


class Node:
    """Under `env`, SLURM's commands reach this node."""

    def __init__(self, folder, env):
        self.folder, self.env = folder, env

    def ask(self, *command):
        return subprocess.run(command, env=self.env, capture_output=True, text=True).stdout

    def queue(self):
        lines = self.ask("squeue", "--noheader", "--array", "--format=%i %T").splitlines()
        return dict(map(str.split, lines))


@contextmanager
def running_node(more_config=""):
    with tempfile.TemporaryDirectory(prefix="slurm-") as name:  # the paths of sockets must be short
        folder, host = Path(name), socket.gethostname().partition(".")[0]
        for own in ("bin", "state", "spool"):
            (folder / own).mkdir()
        (folder / "slurm.conf").write_text(_CONFIG.format(folder=folder, host=host) + more_config)
        (folder / "munge.key").write_bytes(os.urandom(128))
        (folder / "munge.key").chmod(0o600)
        env = os.environ | {"SLURM_CONF": str(folder / "slurm.conf")}
        command = ["setpriv", "--pdeathsig", "KILL", *_APART, "bash", "-ec", _DAEMONS]
        with (folder / "daemons.log").open("w") as log:
            daemons = subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log)
        try:
            wait_until(lambda: (folder / "munge.socket").exists() or daemons.poll() is not None)
            assert daemons.poll() is None, (folder / "daemons.log").read_text()
            (folder / "network").symlink_to(f"/proc/{daemons.pid}/ns/net")
            for client in CLIENTS:
                _wrap(client, folder)
            node = Node(folder, env | {"PATH": f"{folder / 'bin'}:{env['PATH']}"})
            wait_until(lambda: node.ask("sinfo", "--noheader", "--format=%T").strip() == "idle")
            yield node
        finally:
            daemons.kill()
            daemons.wait()


def _wrap(client, folder):
    """Jobs are in the node's network already, and cannot see the process that leads into it."""
    script, network = folder / "bin" / client, folder / "network"
    script.write_text(
        f'#!/bin/bash\n[ -n "$SLURM_JOB_ID" ] && exec {shutil.which(client)} "$@"\n'
        f'exec {shutil.which("nsenter")} --net={network} {shutil.which(client)} "$@"\n'
    )
    script.chmod(0o755)
