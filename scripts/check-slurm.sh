#!/bin/bash
# Makes a dataset through a real Slurm, kills one of its shards, and compares the result with a local run.
# Usage, as root on Debian and after `npm run build`: bash scripts/check-slurm.sh
set -euo pipefail

if [ "${1:-}" != --inside ]; then
  packages=(slurmctld slurmd slurm-client munge iproute2)
  dpkg -s "${packages[@]}" >/dev/null 2>&1 ||
    { apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${packages[@]}"; } >&2
  # Nothing outside can reach this cluster, it reaches nothing, and its daemons end when the script does.
  exec unshare --net --uts --pid --mount-proc --kill-child bash "$0" --inside
fi

cli=$(realpath "$(dirname "$0")/../dist/cli.js")
cluster=$(mktemp -d)
trap 'cd / && rm -rf "$cluster"' EXIT

await() {
  local deadline=$((SECONDS + 120))
  while ((SECONDS < deadline)); do "$@" >/dev/null 2>&1 && return || sleep 0.1; done
  tail "$cluster"/*.log >&2
  echo "FAIL: gave up waiting for $*" >&2
  exit 1
}

start_slurm() {
  hostname localhost
  ip link set lo up
  # Slurm resolves no name on a machine whose only address is 127.0.0.1.
  ip address add 127.0.0.2/8 dev lo
  mungekey --create --keyfile "$cluster/munge.key"
  munged --force --key-file "$cluster/munge.key" --socket "$cluster/munge" --pid-file "$cluster/munge.pid" \
    --log-file "$cluster/munge.log" --seed-file "$cluster/munge.seed" 2>/dev/null
  export SLURM_CONF=$cluster/slurm.conf
  cat >"$SLURM_CONF" <<CONF
ClusterName=bedtwin
SlurmctldHost=localhost
SlurmUser=root
AuthInfo=socket=$cluster/munge
StateSaveLocation=$cluster/state
SlurmdSpoolDir=$cluster/spool
SlurmctldPidFile=$cluster/slurmctld.pid
SlurmdPidFile=$cluster/slurmd.pid
SlurmctldLogFile=$cluster/slurmctld.log
SlurmdLogFile=$cluster/slurmd.log
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=localhost CPUs=2
PartitionName=main Nodes=localhost Default=YES
CONF
  slurmctld
  slurmd
  await sh -c 'sinfo -h -o %t | grep idle'
}

start_slurm
# Names that a batch script or Slurm's log patterns would trip over.
mkdir "$cluster/my 100%j work"
cd "$cluster/my 100%j work"
out="it's \$(a) \"set\" %a"
dataset=(node "$cli" dataset --count 72 --format masks,coco,yolo,webdataset)

submission=$("${dataset[@]}" --out "$out" --slurm --slurm-shards 3 --sbatch=--time=10 --json)
array=$(node -p 'JSON.parse(process.argv[1]).arrayJob' "$submission")

# Shard 1 has task 0, and is killed once that has written its first file.
is_writing() { [ -n "$(find . -path '*/work-000000-*' -type f)" ]; }
await is_writing
kill -KILL $(scontrol listpids "$(squeue -h -j "${array}_1" -o %A)" | awk '$1 + 0 > 0 { print $1 }')
if [ -e "$out/job/done/000000.json" ]; then echo "FAIL: task 0 ended before it could be killed." >&2 && exit 1; fi
await sh -c '[ -z "$(squeue -h)" ]'
squeue --states all --array --format '%8i %24j %T'
[ "$(squeue -h --states all -j "${array}_1" -o %T)" = FAILED ]

"${dataset[@]}" --out local --workers 2 >/dev/null 2>&1
diff --recursive --brief --exclude slurm local "./$out"
echo "The $(find local -type f | wc -l) files from Slurm, where a shard was killed, equal those of a local run."
