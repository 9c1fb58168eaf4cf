#!/usr/bin/env bash
# nodes.sh MPIEXEC PROGRAM
# Runs PROGRAM with two ranks on each of three hosts that it makes on this machine. Each host has
# its own network namespace, name and /dev/shm, and a bridge joins them. All of that is inside one
# more set of namespaces, which has no route to anywhere and ends with this script.
set -euo pipefail
self=$(readlink -f "${BASH_SOURCE[0]}")
PATH=$PATH:/usr/sbin:/sbin
subnet=192.0.2 # reserved for examples

skip() {
    echo "skipped: $1"
    exit 77
}

isolate() {
    local unshare=(unshare --net --mount --uts --pid --fork --kill-child --mount-proc)
    ((EUID == 0)) || unshare+=(--map-root-user)
    [[ $("$1" --version 2>&1) =~ OpenRTE|Open\ MPI ]] || skip "it needs Open MPI's launcher"
    "${unshare[@]}" true || skip "namespaces cannot be made here"
    exec "${unshare[@]}" bash "$self" --isolated "$@"
}

# Its failure is tested, which turns `set -e` off, so each command is chained.
make_hosts() {
    mount -t tmpfs tmpfs /run && ip link set lo up && ip link add switch type bridge &&
        ip address add $subnet.254/24 dev switch && ip link set switch up || return
    for number in 1 2 3; do
        ip netns add node$number &&
            ip link add port$number type veth peer name eth0 netns node$number &&
            ip link set port$number master switch up &&
            ip -n node$number address add $subnet.$number/24 dev eth0 &&
            ip -n node$number link set eth0 up && ip -n node$number link set lo up || return
    done
}

launch() {
    make_hosts || skip "a network between namespaces cannot be made here"
    "$1" --allow-run-as-root -n 6 --host $subnet.1:2,$subnet.2:2,$subnet.3:2 --bind-to none \
        --mca plm rsh --mca plm_rsh_agent "bash $self --log-in" --mca plm_rsh_no_tree_spawn 1 \
        --mca ras ^slurm,gridengine --mca if_base_do_not_resolve 1 --mca pml ob1 \
        --mca btl self,tcp --mca mpi_yield_when_idle 1 "$2"
}

# log_in ADDRESS COMMAND...: what ssh is to a cluster.
log_in() {
    local name=node${1##*.} room=64m
    [[ $name != node3 ]] || room=8m
    exec ip netns exec "$name" unshare --uts sh -c \
        "hostname $name && mount -t tmpfs -o size=$room tmpfs /dev/shm && { ${*:2}; }"
}

case $1 in
--isolated) launch "${@:2}" ;;
--log-in) log_in "${@:2}" ;;
*) isolate "$@" ;;
esac
