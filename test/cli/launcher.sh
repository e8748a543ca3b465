#!/bin/bash
# Checks the launcher's conventions, thread dumps and crash reports on the VM in $THAW. Prints a line for each failure.
source "$(dirname "$0")/../runner/cli.sh"

mkdir -p src/app lib
cat >src/app/Show.java <<'END'
package app;

public class Show {
    static String answer(String question) throws Exception {
        switch (question) {
        case "assertions": return "" + Show.class.desiredAssertionStatus() + String.class.desiredAssertionStatus();
        case "module": return Show.class.getModule().getName();
        case "open": return "" + String.class.getDeclaredField("value").trySetAccessible();
        case "processors": return "" + Runtime.getRuntime().availableProcessors();
        case "heap": return "" + (Runtime.getRuntime().maxMemory() >> 20);
        case "full": return "" + new long[Integer.MAX_VALUE / 2].length;
        case "throw": throw new IllegalStateException("asked to");
        case "crash":
            java.lang.reflect.Field unsafe = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
            unsafe.setAccessible(true);
            return "" + unsafe.getType().getMethod("getInt", long.class).invoke(unsafe.get(null), 8L);
        case "dump":
            synchronized (question) {
                new ProcessBuilder("sh", "-c", "kill -QUIT $PPID").start().waitFor();
                while (new java.io.File("out").length() == 0) Thread.sleep(10);
            }
            return "dumped";
        case "threads":
            try {
                while (true) new Thread(java.util.concurrent.locks.LockSupport::park) {{ setDaemon(true); }}.start();
            } catch (OutOfMemoryError e) {
                return e.getMessage();
            }
        case "": return question;
        default: return System.getProperty(question, question);
        }
    }

    public static void main(String[] questions) throws Exception {
        for (String question : questions) System.out.print("<" + answer(question) + ">");
    }
}
END
echo 'module demo { exports app; }' >src/module-info.java
compile -d demo src/module-info.java src/app/Show.java || exit
jar --create --file lib/show.jar --main-class app.Show -C demo . || exit
cp lib/show.jar lib/other.JAR
touch lib/notes.txt
show=(-cp demo app.Show)

# What to run
check 0 out '<a b><><é>' "${show[@]}" 'a b' '' é
check 0 out '<lib/other.JAR:lib/show.jar:none/\*>' --class-path 'lib/*:none/*' app.Show java.class.path
CLASSPATH=demo check 0 out '<demo>' app.Show java.class.path
check 0 out '<lib/show.jar><null>' -jar lib/show.jar java.class.path module
check 0 out '<demo>' -p lib/show.jar -m demo module
check 0 out '<demo>' --module-path=demo --module=demo/app.Show module
check 0 out '<from source>' src/app/Show.java 'from source'
check 0 out '' --dry-run "${show[@]}" throw
check 1 err 'Exception in thread "main" java.lang.IllegalStateException: asked to' "${show[@]}" throw
check 1 err 'Could not find or load main class Missing' Missing
check 1 err 'Unable to access jarfile missing.jar' -jar missing.jar
check 1 err 'Usage: thaw'

# Options
check 0 out '<Thaw 64-Bit Server VM><é=1>' -Dkey=é=1 "${show[@]}" java.vm.name key
check 0 out '<truefalse>' -ea "${show[@]}" assertions
check 0 out '<falsetrue>' -ea -da:app... -esa "${show[@]}" assertions
check 0 out '<true>' --add-opens java.base/java.lang=ALL-UNNAMED "${show[@]}" open
check 0 out '<3><64>' -server -Xshare:auto -XX:+UseG1GC -XX:ActiveProcessorCount=3 -Xmx64m "${show[@]}" processors heap
check 3 out 'Terminating due to java.lang.OutOfMemoryError: Java heap space' -Xmx64m -XX:+ExitOnOutOfMemoryError "${show[@]}" full
check 0 err "version \"$release*Thaw" -version
check 0 out " $release*Thaw" --version
check 0 out 'Thaw*<after>' --show-version "${show[@]}" after
check 0 err 'java.vm.name = Thaw' -XshowSettings:properties -version
check 0 out 'Usage: thaw' --help
check 0 err '-Xgcpolicy' -X
check 0 out "java.base@$release*demo" -p demo --list-modules
check 0 out 'exports app' -p demo --describe-module demo

check 0 err "Thaw 64-Bit Server VM *build $release" -version
check 0 err "$("$jdk/bin/java" -fullversion 2>&1)" -fullversion Missing
check 0 out "$("$jdk/bin/java" --full-version)" --full-version
check 0 out "64-Bit Server VM ($release*linux-amd64" -Xinternalversion
check 0 out '<jdk.module.path><set>' -Djdk.module.path=none -Djdk.module.paths=set "${show[@]}" jdk.module.path jdk.module.paths
check 1 err '-Djava.ext.dirs=lib is not supported' -Djava.ext.dirs=lib "${show[@]}"
check 1 err 'Cannot specify java.base more than once' --patch-module java.base=a --patch-module java.base=b -version
check 0 out 'app.Show source:' '-Xlog:gc=off,class+load*=debug:stdout:uptime' -Xlog:all=warning:stderr "${show[@]}"
expect "logs that are only turned off need no warning" test ! -s err
check 0 err 'Ignoring option -Xlog:safepoint' -Xlog:safepoint "${show[@]}"

# The splash screen, with a JDK whose library prints what it would show.
mkdir -p splashing/lib && ln -s "$jdk"/{release,conf} splashing && ln -s "$jdk"/lib/* splashing/lib
rm -f splashing/lib/libsplashscreen.so
cc -w -shared -fPIC -include stdio.h -x c -o splashing/lib/libsplashscreen.so - <<'END' || exit
int SplashInit(void) { return 1; }
int SplashLoadFile(const char *path) { return dprintf(1, "<file %s>", path); }
int SplashLoadMemory(const char *data, int size) { return dprintf(1, "<data %.*s>", size, data); }
void SplashSetFileJarName(const char *image, const char *jar) { dprintf(1, "<%s in %s>", image, jar ? jar : "no jar"); }
void SplashSetScaleFactor(float scale) {}
int SplashGetScaledImgNameMaxPstfixLen(void) { return 1; }
char SplashGetScaledImageName(void) { return 0; }
END
printf pixels >logo.gif && echo 'SplashScreen-Image: logo.gif' >manifest
jar --create --file splash.jar --main-class app.Show --manifest manifest logo.gif -C demo app || exit
splash() { JAVA_HOME=splashing DISPLAY=:none "$THAW" -Xsnapshot:off "$@" main; }
expect "a jar shows its image" test "$(splash -jar splash.jar)" = '<data pixels><logo.gif in splash.jar><main>'
expect "-splash wins" test "$(splash -splash:a.png -jar splash.jar)" = '<file a.png><a.png in no jar><main>'
expect "a headless run shows none" test "$(splash -Djava.awt.headless=true -jar splash.jar)" = '<main>'

# A script's first line is one argument. The home that it names wins over JAVA_HOME.
"${THAW%/*}/thaw-home" "$jdk" home || exit
{ echo "#!$work/home/bin/java --source $release -Dkey='a b'" && tail -n +2 src/app/Show.java; } >script
chmod +x script
JAVA_HOME=/nowhere THAW=./script check 0 out "<a b><$work/home><--source 1>" key java.home '--source 1'

# Files and the environment
printf '\xef\xbb\xbf# saved on Windows\r\n-cp demo\r\n"-Dkey=a \\\r\n   b"\r\napp.Show key\r\n' >arguments
check 0 out '<a b><@arguments>' @arguments @arguments
check 1 err "could not open \`missing'" @missing
JAVA_TOOL_OPTIONS='-Dkey="a b"' check 0 out '<a b>' "${show[@]}" key
JDK_JAVA_OPTIONS='-cp demo' check 0 err 'NOTE: Picked up JDK_JAVA_OPTIONS: -cp demo' app.Show
JDK_JAVA_OPTIONS=app.Show check 1 err 'JDK_JAVA_OPTIONS cannot say what to run'
_JAVA_OPTIONS=-Dkey=last check 0 out '<last>' -Dkey=first "${show[@]}" key

# Refusals
check 1 err 'Unrecognized option: -bogus' -bogus "${show[@]}"
check 1 err 'Option -jar is not allowed with --source' --source "$release" -jar lib/show.jar
check 1 out 'stack size specified is too small' -Xss1k "${show[@]}"
check 1 out 'Module missing not found' --add-modules missing "${show[@]}"
JAVA_HOME=lib check 1 err 'is no JDK' -version

# Signals and limits
check 0 out 'Full thread dump*"main" #[13] *- locked <0x*> (a java.lang.String)*at app.Show.main(Show.java:*<dumped>' "${show[@]}" dump
check 134 err 'SIGSEGV at address 0x8*at app.Show.main*Native stack*call_direct' "${show[@]}" crash
"$THAW" -XX:+DumpPerfMapAtExit -Xcomp "${show[@]}" >out &
wait $!
expect "perf's map names compiled code" grep -q '^[0-9a-f]* [0-9a-f]* app.Show.main(.*\[jit\]$' /tmp/perf-$!.map
rm -f /tmp/perf-$!.map
ulimit -v 3000000
check 0 out '<unable to create native thread*><carried on>' "${show[@]}" threads 'carried on'

finish
