# Sets `isolated` to the words that run a command in a network of its own, which has only the loopback interface.
# There are none if the system does not allow that.
isolated=(unshare --map-root-user --net sh -c 'PATH=$PATH:/usr/sbin ip link set lo up && exec "$@"' -)
"${isolated[@]}" true 2>/dev/null || isolated=()
