#!/bin/bash
# What the launcher does differently on each release of the JDK. HotSpot of the same release says what is right.
source "$(dirname "$0")/../runner/cli.sh"

# same ARGUMENTS...: stdout, stderr and the exit status are HotSpot's.
same() {
    hotspot "$@" >expected 2>&1
    echo "status $?" >>expected
    timeout 120 "$THAW" "$@" >actual 2>&1
    echo "status $?" >>actual
    expect "thaw $* is as on HotSpot: $(diff expected actual | head -c 600)" cmp -s expected actual
}

cat >Mains.java <<'END'
class Instance { void main(String[] args) { System.out.println("instance " + args.length); } }
class Bare { static void main() { System.out.println("no arguments"); } }
class Both { void main() { System.out.println("bare"); } protected static void main(String[] args) { System.out.println("full"); } }
class Inherited extends Instance { Inherited() { System.out.println("made"); } }
interface WithMain { default void main() { System.out.println(getClass()); } }
class Defaulted implements WithMain {}
class Throwing { Throwing() { throw new IllegalStateException("constructor"); } void main() {} }
class Unmakeable { private Unmakeable() {} void main() {} }
class Plain { public static void main(String[] args) { System.out.println("<plain>"); } }
class Finalized {
    static volatile boolean ran;
    @SuppressWarnings("removal") protected void finalize() { ran = true; }
    @SuppressWarnings("removal") public static void main(String[] args) {
        new Finalized();
        System.gc();
        System.runFinalization();
        System.out.println(ran);
    }
}
class Exit { public static void main(String[] args) { System.exit(3); } }
END
compile -d . Mains.java 2>/dev/null || exit
for class in Instance Bare Both Inherited Defaulted Throwing Unmakeable; do
    same $class a b
    same --enable-preview $class a b
done

echo 'void main() { System.out.println("compact " + getClass().getName()); }' >Compact.java
same --enable-preview --source "$release" Compact.java

# with_version MINOR MAJOR: Plain as a class file of that version, in versioned/.
with_version() {
    mkdir -p versioned
    { head -c 4 Plain.class && printf "$1\\0\\$(printf %o "$2")" && tail -c +9 Plain.class; } >versioned/Plain.class
}
newest=$((release + 44))
with_version '\0\0' $((newest + 1)) && same -cp versioned Plain
with_version '\377\377' $newest && same -cp versioned Plain && same --enable-preview -cp versioned Plain
with_version '\377\377' $((newest - 1)) && same --enable-preview -cp versioned Plain

# Only a release that has the option prints anything for it.
! "$jdk/bin/java" --finalization=disabled -version 2>/dev/null || same --finalization=disabled Finalized

# A snapshot that was written for the JDK of the build does not fit another release.
write_plain() { env -u JAVA_HOME "$THAW" -Xsnapshot:write=other.snap -XshowSettings:properties -version 2>&1; }
if [[ $(write_plain) != *"java.specification.version = $release"* ]]; then
    check 1 err "other.snap: it was written for another build of the JDK" -Xsnapshot:restore=other.snap Plain
    check 0 out "java.lang.Object source: jrt:*<plain>" -Xsnapshot=other.snap -verbose:class Plain
    check 0 out "Plain source: snapshot*<plain>" -Xsnapshot:restore=other.snap -verbose:class Plain
fi

for version in 11.0.2 22 170 1.8.0_402 26-ea; do
    mkdir -p other-jdk && echo "JAVA_VERSION=\"$version\"" >other-jdk/release
    JAVA_HOME=other-jdk check 1 err "is version $version: set JAVA_HOME to a JDK 17, 21 or 25" -version
done
finish
