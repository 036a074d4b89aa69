#!/bin/bash
# Starts a real single-node Slurm, runs tests/slurm/check.py against it, and leaves nothing behind.
# It needs root, and Debian's slurm-wlm and iproute2. PYTHON names the interpreter that has trailbench's packages.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)

if [ "${1:-}" != --inside ]; then
    folder=$(mktemp -d)
    trap 'rm -rf "$folder"' EXIT
    trap 'kill -KILL $!; wait; exit 130' INT TERM HUP
    # The new network has only loopback. When the first process ends, the kernel ends every other one.
    setpriv --pdeathsig KILL unshare --net --uts --pid --mount-proc --fork --kill-child "$0" --inside "$folder" &
    wait $!
    exit
fi

folder=$2
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # Slurm resolves no name on a host whose only address is 127.0.0.1

chmod 755 "$folder"
cd "$folder"
mkdir state spool tmp work
for card in gpu0 gpu1; do mknod $card c 1 3; done # Slurm hands out any device as a card, and these are null
# Seen by these processes alone. SLURM_CONF would not do: the plugin removes it before it calls srun.
mount --bind "$folder" /etc/slurm
unset "${!SLURM_@}" "${!SBATCH_@}"
export TMPDIR=$folder/tmp XDG_CACHE_HOME=$folder/tmp

echo "Name=gpu File=$folder/gpu[0-1] Flags=nvidia_gpu_env" >gres.conf
cat >slurm.conf <<CONF
ClusterName=trailbench
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$folder/munge.socket
SlurmUser=root
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SchedulerParameters=batch_sched_delay=0
MinJobAge=3600
GresTypes=gpu
# The node is said to be larger than the machine may be, so that jobs run side by side.
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=16 RealMemory=128000 Gres=gpu:2
PartitionName=test Nodes=ALL Default=YES State=UP
CONF

logs_on_failure() { [ $? = 0 ] || tail -n 10 "$folder"/slurm*.log; }
trap logs_on_failure EXIT
wait_for() {
    for _ in $(seq 120); do "$@" && return || sleep 0.5; done
    echo "Waited in vain for: $*" >&2
    return 1
}
node_is_idle() { [ "$(sinfo --noheader --format=%t)" = idle ]; }

mungekey --create --keyfile munge.key
munged --foreground --key-file="$folder/munge.key" --socket="$folder/munge.socket" \
    --pid-file="$folder/munged.pid" --seed-file="$folder/munged.seed" >munged.log 2>&1 &
wait_for test -S munge.socket
slurmctld -D >slurmctld.log 2>&1 &
slurmd -D -N localhost >slurmd.log 2>&1 &
wait_for node_is_idle
echo "$(sinfo --version) is up, at $(ss --no-header --listening --tcp --numeric | awk '{print $4}' | xargs)"

cd work
PYTHONPATH=$here/..:$here/../../workflow "${PYTHON:-$here/../../.venv/bin/python}" -u "$here/check.py"
