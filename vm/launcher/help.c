#include "gc_policies.h"
#include "vm/launcher/command.h"
#include <stdio.h>

#define POLICIES GC_POLICY_NAMES(", ")

static const char standard_help[] =
    "Usage: thaw [options] <main class> [arguments]\n"
    "       thaw [options] -jar <jar file> [arguments]\n"
    "       thaw [options] -m <module>[/<main class>] [arguments]\n"
    "       thaw [options] <source file> [arguments]\n"
    "\n"
    "Thaw runs Java programs and takes the options of `java`:\n"
    "  -cp, -classpath, --class-path <path>  folders, jars and folder/* wildcards, separated by ':'\n"
    "  -p, --module-path <path>              where to find modules; also --upgrade-module-path\n"
    "  --add-modules <module>,...            resolve these modules too\n"
    "  --list-modules                        list the observable modules and exit\n"
    "  -d, --describe-module <module>        describe a module and exit\n"
    "  --validate-modules                    check the module path and exit\n"
    "  --show-module-resolution              print how modules are resolved\n"
    "  --dry-run                             load the main class, but do not run it\n"
    "  -D<name>=<value>                      set a system property\n"
    "  -ea, -da [:<package>...|:<class>]     enable or disable assertions; -esa, -dsa for the JDK's\n"
    "  --enable-preview                      allow classes that use preview features\n"
    "  -verbose:class|gc|jni|snapshot        say what the VM is doing\n"
    "  -verbose:substitutions                list the JDK's methods that have faster stand-ins\n"
    "  -version, --version                   print the version and exit; -showversion carries on\n"
    "  -splash:<image>                       show an image while the program starts\n"
    "  @<file>                               read more arguments from a file\n"
    "  -help, --help                         print this text; -X or --help-extra lists further options\n"
    "\n"
    "To start faster from the second run on:\n"
    "  -Xsnapshot                            keep a snapshot of each program in the cache folder\n"
    "  -Xsnapshot=<file>                     restore from the file, and write it at exit if need be\n";

static const char extra_help[] =
    "  -Xsnapshot                  keep a snapshot of each program in the cache folder\n"
    "  -Xsnapshot:nocache          do not, even in a home of Thaw's\n"
    "  -Xsnapshot:cache-limit=<size>\n"
    "                              the most that the cache folder may hold; 1g by default\n"
    "  -Xsnapshot=<file>           restore from the file; write it at exit if it is missing or stale\n"
    "  -Xsnapshot:write=<file>     write a snapshot at exit\n"
    "  -Xsnapshot:restore=<file>   restore, and stop if the file is unusable\n"
    "  -Xsnapshot:off              use no snapshot, not even the default one\n"
    "  -Xsnapshot:compress         write with LZ4\n"
    "  -Xsnapshot:reproducible     write the same bytes whenever the same methods have run, as :write does\n"
    "  -Xsnapshot:profile          have :write use what training counted, for faster code that is not reproducible\n"
    "  -Xsnapshot:base             write only the classes of java.base\n"
    "  -Xsnapshot:public           leave out the classes that would make the file private to its owner\n"
    "  -Xmodules:log=<file>        at exit, append the JDK's modules and packages that gave classes\n"
    "  -Xmx<size>, -Xms<size>      the largest and the initial heap\n"
    "  -Xss<size>                  each thread's stack\n"
    "  -Xgcpolicy:<policy>         the collector: " POLICIES "\n"
    "  -Xgc:stress=<n>             collect at every nth allocation\n"
    "  -Xgc:stress=thaw            collect at every allocation while a class thaws\n"
    "  -Xgc:stress=move            have each collection move all that it may\n"
    "  -Xgc:stress=mark            keep concurrent marking under way\n"
    "  -Xgc:verify                 check heap and classes at each collection\n"
    "  -Xgc:log=<file>             write a line for each collection, and the peak heap\n"
    "  -Xlog:<options>             log collections in HotSpot's form; -Xlog:help has more\n"
    "  -Xint, -Xcomp               only interpret; compile each method at its first call\n"
    "  -Xjit:stress=deoptimize     leave compiled code at every call and poll, one after another\n"
    "  -Xbatch                     compile on the thread that wants the code, not in the background\n"
    "  -Xjit:deterministic         the same, but with every tier, driven by counts and not by the clock\n"
    "  -verbose:jit                report each move of a method or loop between the tiers\n"
    "  -XshowSettings[:<section>]  print settings (all, locale, properties, system, vm) and carry on\n"
    "  -Xbootclasspath/a:<path>    append to the boot class path\n"
    "  --add-reads, --add-exports, --add-opens, --limit-modules, --patch-module\n"
    "                              change the module graph, as with `java`\n"
    "  --source <version>          the language version of a source file\n"
    "  --disable-@files            take later words that start with @ as they are\n"
    "\n"
    "HotSpot's -XX flags are accepted; -XX:+PrintFlagsFinal lists them. Those of JFR only warn.\n";

void command_print_help(const Command *command) {
    FILE *const stream = command->to_stdout ? stdout : stderr;
    fputs(command->action == ACTION_EXTRA_HELP ? extra_help : standard_help, stream);
    fflush(stream);
}
