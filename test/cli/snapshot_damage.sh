#!/bin/bash
# Damages a plain and a compressed snapshot in $CORRUPTIONS ways, which $SEED chooses. The VM must refuse each.
source "$(dirname "$0")/../runner/cli.sh"
RANDOM=${SEED:-1}
count=${CORRUPTIONS:-$(is_debug_build && echo 40 || echo 300)}

check 0 err "" -Xsnapshot:write=0.snap -version
check 0 err "" -Xsnapshot:restore=0.snap -Xsnapshot:write=1.snap -Xsnapshot:compress -version
check 0 err "" -Xsnapshot:restore=1.snap -version
sizes=($(stat -c %s 0.snap 1.snap))

# These set a variable, as a subshell would not advance the seed.
pick() { picked=$(((RANDOM << 15 | RANDOM) % $1)); }
overwrite() { dd if="$1" of=bad.snap bs=1M iflag=skip_bytes,count_bytes oflag=seek_bytes conv=notrunc status=none skip="$2" seek="$3" count="$4"; }

for ((i = 0; i < count && failures < 10; i++)); do
    good=$((i % 2)).snap size=${sizes[i % 2]}
    cat $good >bad.snap
    pick "$size"
    place=$picked small=$((RANDOM % 256)) mask=$((RANDOM % 255 + 1)) length=$((1 << RANDOM % 14))
    pick "$size"
    case $((i / 2 % 8)) in
    0 | 1) flip bad.snap $small $mask ;; # In the header's fields.
    2 | 3) flip bad.snap $place $mask ;;
    4) overwrite /dev/zero 0 $place $length ;;
    5) overwrite $good $picked $place $length ;;
    6) truncate -s $((i < 32 ? i % 2 * 4096 + i / 16 * 4 : place)) bad.snap ;;
    7) truncate -s $((size + small + 1)) bad.snap ;;
    esac
    cmp -s $good bad.snap && flip bad.snap $place
    before=$failures
    check 1 err "cannot use snapshot bad.snap: it " -Xsnapshot:restore=bad.snap -version
    [ $before = $failures ] || echo "that was corruption $i"
done

# A file that starts have found whole is checked again after any change, even one that puts its time back.
cp 0.snap proven.snap
for attempt in 1 2; do sleep 0.05 && check 0 err "" -Xsnapshot:restore=proven.snap -version; done
touch -r proven.snap times
chmod u+w proven.snap && flip proven.snap $((sizes[0] / 2)) && touch -r times proven.snap
check 1 err "its checksum is wrong" -Xsnapshot:restore=proven.snap -version
finish
