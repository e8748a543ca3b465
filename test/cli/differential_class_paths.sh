#!/bin/bash
# Compares restored runs with HotSpot's on generated class paths, manifests, module paths and options, which change
# before and during a run. SEED and COUNT choose other scenarios.
sources=$(realpath "$(dirname "$0")/../differential/class_paths")
source "$(dirname "$0")/../runner/snapshots.sh"

# template CLASS SUPERCLASS CALLED: each copy gets its own tag in place of the signs.
template() {
    local package=
    [[ $1 != *.* ]] || package="package ${1%.*};"
    source_file "${1/.//}.java" <<END
$package public class ${1#*.} extends $2 implements java.util.concurrent.Callable<String> {
    public String toString() { return "<@@@@>"; }
    public String call() { return this + " " + new $3(); }
}
END
}
template p.A Object q.C
template p.B p.A q.C
template p.Sub q.D p.B
template q.C Object m.M
template q.D Object p.Sub
template Top p.B n.O
template m.M Object m.N
template m.N n.O m.M
template n.O Object q.D
compile -encoding UTF-8 -d classes "$sources"/*.java src/*.java src/*/*.java || exit

is_debug_build && count=3 || count=12
# The modes of files must bind root too.
[ "$(id -u)" != 0 ] || unprivileged=(setpriv --{bounding-set,inh-caps}=-dac_override,-dac_read_search)
"${unprivileged[@]}" "$jdk/bin/java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp classes Compare "$THAW" "${SEED:-1}" "${COUNT:-$count}"
