# What test/run and run-one share. Both work from the project's root.

export JAVA_HOME=${JAVA_HOME:-/usr/lib/jvm/java-17-openjdk-amd64} LANG=C.UTF-8
# Through a home of Thaw's, Thaw would be compared with itself.
[ ! -L "$JAVA_HOME/library" ] || JAVA_HOME=$(realpath "$JAVA_HOME/library")
source tools/drop-java-options.sh
unset LC_ALL
RELEASE=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$JAVA_HOME/release")
RESULTS=${TEST_RESULTS:-$PWD/build/test}
export XDG_CACHE_HOME=$RESULTS/cache
ASM=/usr/share/java/asm-all.jar
WAYS=(default off int comp tiered gc cycle train restore deopt deopt_stored)

fail() {
    echo "test/run: $*" >&2
    exit 2
}

build_of() {
    case $1 in
    debug* | sanitize*) echo "${1%%-*}" ;;
    *) echo release ;;
    esac
}

way_of() {
    case $1 in
    release | debug | sanitize) echo default ;;
    release-* | debug-* | sanitize-*) echo "${1#*-}" ;;
    *) echo "$1" ;;
    esac
}

folder_of() { if [ "$1" = release ]; then echo build; else echo "build/$1"; fi; }

# The text after "// KEY:" in a Java test, and after "// KEY-RELEASE:" for the release under test.
directive() { sed -n "s|^// $2\(-$RELEASE\)\?: *||p" "test/$1.java" | paste -s -d ' '; }

runs_on_release() {
    [[ $1 == java/* ]] || return 0
    local releases
    releases=$(directive "$1" releases)
    [[ -z $releases || " $releases " == *" $RELEASE "* ]]
}

class_path_of() {
    echo "$2/classes$(! grep -q '^import org.objectweb.asm' "test/$1.java" || echo ":$ASM")"
}

# Compiles the Java tests among the arguments that changed, in one JVM, each into a folder of its own.
compile_java_tests() {
    local test folder shared options commands=''
    for test in "$@"; do
        [[ $test == java/* ]] || continue
        folder=$RESULTS/$test shared=test/${test%/*}/shared
        [[ $folder/classes/${test##*/}.class -nt test/$test.java && $folder/classes -nt test/$test.c ]] &&
            [[ -z $(find "test/${test%/*}" \( -path "$shared/*" -o -name '*.h' \) -newer "$folder/classes") ]] &&
            cmp -s "$JAVA_HOME/release" "$folder/release" && continue
        rm -rf "$folder"
        mkdir -p "$folder/classes"
        cp "$JAVA_HOME/release" "$folder"
        options=$(directive "$test" javac)
        [ ! -d "$shared" ] || options+=" -sourcepath $shared"
        commands+="${folder#"$PWD/"}/compile.log $options -encoding UTF-8 -cp $(class_path_of "$test" "${folder#"$PWD/"}")"
        commands+=" -d ${folder#"$PWD/"}/classes test/$test.java"$'\n'
    done
    [ -z "$commands" ] ||
        printf %s "$commands" | "$JAVA_HOME/bin/java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC test/runner/Compile.java
}
