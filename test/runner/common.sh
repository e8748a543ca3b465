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

# Sets build, way and build_folder. It and `directive` set variables, as thousands of subshells would add up.
read_mode() {
    case $1 in
    release | debug | sanitize) build=$1 way=default ;;
    release-* | debug-* | sanitize-*) build=${1%%-*} way=${1#*-} ;;
    *) build=release way=$1 ;;
    esac
    build_folder=build/$build
    [ "$build" != release ] || build_folder=build
}

# directive VARIABLE TEST KEY: the text after "// KEY:" in a Java test, and after "// KEY-RELEASE:" for the release under test.
directive() {
    local line lines texts=()
    mapfile -t lines <"test/$2.java"
    for line in "${lines[@]}"; do [[ $line != "// $3:"* && $line != "// $3-$RELEASE:"* ]] || texts+=("${line#*: }"); done
    printf -v "$1" %s "${texts[*]}"
}

runs_on_release() {
    local releases=''
    case $1 in
    java/*) directive releases "$1" releases ;;
    scenarios/virtual-threads) releases='21 25' ;;
    esac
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
        directive options "$test" javac
        [ ! -d "$shared" ] || options+=" -sourcepath $shared"
        commands+="${folder#"$PWD/"}/compile.log $options -encoding UTF-8 -cp $(class_path_of "$test" "${folder#"$PWD/"}")"
        commands+=" -d ${folder#"$PWD/"}/classes test/$test.java"$'\n'
    done
    [ -z "$commands" ] ||
        printf %s "$commands" | "$JAVA_HOME/bin/java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC test/runner/Compile.java
}
