#include "test/unit/unit.h"
#include "vm/launcher/command.h"
#include "vm/launcher/machine.h"
#include "vm/options/log.h"
#include <stdio.h>

static Command command;
static Error error;

#define PARSE(...) command_parse(&command, (const char *const[]){__VA_ARGS__, NULL}, &error)

static void start_afresh(void) {
    vm_options = vm_default_options;
    clearenv();
}

START_TEST(words_after_the_main_class_are_its_own) {
    ck_assert(PARSE("-cp", "a:b", "-Dk=v=w", "-Dbare", "Main", "-Xmx1", "@file"));
    ck_assert_int_eq(command.mode, LAUNCH_CLASS);
    ck_assert_uint_eq(command.arguments.count, 2);
    ck_assert_str_eq(vm_options.class_path, "a:b");
    ck_assert_str_eq(options_property("k"), "v=w");
    ck_assert_str_eq(options_property("bare"), "");
    ck_assert_str_eq(options_property("sun.java.command"), "Main -Xmx1 @file");
}
END_TEST

START_TEST(a_jar_is_the_whole_class_path) {
    setenv("CLASSPATH", "ignored", true);
    ck_assert(PARSE("-jar", "-Xint", "--class-path=ignored", "/dev/null"));
    ck_assert_int_eq(command.mode, LAUNCH_JAR);
    ck_assert_int_eq(vm_options.mode, MODE_INTERPRET);
    ck_assert_str_eq(vm_options.class_path, "/dev/null");
    ck_assert(options_run_jar());
}
END_TEST

START_TEST(a_class_path_that_starts_the_main_class_is_no_jar) {
    ck_assert(PARSE("-cp", "app", "app.Main"));
    ck_assert(!options_run_jar());
}
END_TEST

START_TEST(old_spellings_still_work) {
    ck_assert(PARSE("-mx64m", "-ms8m", "-ss2m", "-verbosegc", "Main"));
    ck_assert_uint_eq(vm_options.max_heap, 64 << 20);
    ck_assert_uint_eq(vm_options.initial_heap, 8 << 20);
    ck_assert_uint_eq(vm_options.stack_size, 2 << 20);
    ck_assert(log_is_selected(&log_stdout, LOG_GC));
}
END_TEST

START_TEST(module_options_become_properties) {
    ck_assert(
        PARSE("-p", "mods", "--add-opens", "a/b=c", "--add-opens=d/e=f", "--add-modules", "x", "-m", "m/p.C", "1"));
    ck_assert_str_eq(options_property("jdk.module.path"), "mods");
    ck_assert_str_eq(options_property("jdk.module.addopens.0"), "a/b=c");
    ck_assert_str_eq(options_property("jdk.module.addopens.1"), "d/e=f");
    ck_assert_str_eq(options_property("jdk.module.addmods.0"), "x");
    ck_assert_str_eq(options_property("jdk.module.main"), "m");
    ck_assert_str_eq(command.target, "m/p.C");
}
END_TEST

START_TEST(the_environment_surrounds_the_command_line) {
    setenv("JAVA_TOOL_OPTIONS", "-Da=tool -Db=tool", true);
    setenv("JDK_JAVA_OPTIONS", "-Db=jdk -Dc=jdk", true);
    setenv("_JAVA_OPTIONS", "-Dd=last", true);
    ck_assert(PARSE("-Dc=line", "-Dd=line", "Main"));
    ck_assert_str_eq(options_property("a"), "tool");
    ck_assert_str_eq(options_property("b"), "jdk");
    ck_assert_str_eq(options_property("c"), "line");
    ck_assert_str_eq(options_property("d"), "last");
}
END_TEST

START_TEST(thaws_own_options_arrive) {
    ck_assert(PARSE("-Xsnapshot:restore=a", "-Xsnapshot:write=b", "-Xsnapshot:compress", "-Xgcpolicy:nogc",
                    "-Xgc:stress=7", "-Xmx1G", "-Xms64m", "-Xss2048k", "-ea:p...", "-da", "Main"));
    ck_assert_str_eq(command.settings.snapshot.restore, "a");
    ck_assert_str_eq(command.settings.snapshot.write, "b");
    ck_assert(command.settings.snapshot.compress);
    ck_assert_str_eq(vm_options.gc_policy, "nogc");
    ck_assert_uint_eq(vm_options.gc_stress, 7);
    ck_assert_uint_eq(vm_options.max_heap, 1 << 30);
    ck_assert_uint_eq(vm_options.initial_heap, 64 << 20);
    ck_assert_uint_eq(vm_options.stack_size, 2 << 20);
    ck_assert_str_eq(vm_options.assertions.items[0].name, "p...");
    ck_assert(vm_options.assertions.items[0].enabled && !vm_options.assertions.items[1].enabled);
}
END_TEST

START_TEST(hotspot_flags_are_honoured_or_harmless) {
    ck_assert(PARSE("-server", "-XX:+Unheard", "-XX:+UseG1GC", "-XX:TieredStopAtLevel=1", "-XX:MaxRAM=1g",
                    "-XX:MaxRAMPercentage=50.0", "-XX:ActiveProcessorCount=5", "-XX:+IgnoreUnrecognizedVMOptions",
                    "Main"));
    ck_assert_uint_eq(vm_options.max_heap, 512 << 20);
    ck_assert_int_eq(vm_options.processor_count, 5);
}
END_TEST

static const char *const bad_options[] = {
    "-bogus",
    "--bogus=1",
    "-",
    "-XX:",
    "-XX:+Bogus",
    "-XX:MaxRAMPercentage=200",
    "-XX:ThreadStackSize=2g",
    "-XX:UseContainerSupport=false",
    "-XX:ExitOnOutOfMemoryError=true",
    "-Xmx",
    "-Xmx0",
    "-Xmx1kb",
    "-Xmx-1",
    "-Xmx99999999999999999999",
    "-Xmx99999999999t",
    "-Xmn1x",
    "-Xminf2",
    "-Xss2g",
    "-Xgc:stress=0",
    "-Xgcpolicy:other",
    "-Xsnapshot:cache-limit=0",
    "-Xsnapshot=",
    "-cp",
    "-jar",
    "--add-opens",
};

START_TEST(a_bad_option_is_named) {
    ck_assert(!PARSE(bad_options[_i]));
    ck_assert_msg(strstr(error.message, bad_options[_i] + strspn(bad_options[_i], "-X:+")), "%s", error.message);
}
END_TEST

static void run_shell(const char *script) {
    ck_assert_int_eq(system(script), 0); /* NOLINT(cert-env33-c): the scripts are this test's own. */
}

/* Applies `membership` to a machine of 8 processors and 8000 bytes, in a tree that the shell commands make. */
static Machine limited(const char *commands, const char *membership) {
    char root[] = "/tmp/thaw-cgroup-XXXXXX", script[512];
    ck_assert_ptr_nonnull(mkdtemp(root));
    snprintf(script, sizeof script, "cd %s && %s", root, commands);
    run_shell(script);
    Machine machine = {8, 8000};
    machine_apply_cgroups(&machine, root, membership);
    snprintf(script, sizeof script, "rm -r %s", root);
    run_shell(script);
    return machine;
}

START_TEST(the_tightest_cgroup_counts) {
    const Machine second = limited("mkdir -p a/b && echo max >a/b/memory.max && echo 3000 >a/memory.max && "
                                   "echo 250000 100000 >a/b/cpu.max && echo max 100000 >cpu.max",
                                   "0::/a/b\n");
    ck_assert_int_eq(second.processors, 3);
    ck_assert_uint_eq(second.memory, 3000);
    const Machine first = limited("mkdir cpu memory && echo 500 >memory/memory.limit_in_bytes && "
                                  "echo 200 >cpu/cpu.cfs_quota_us && echo 100 >cpu/cpu.cfs_period_us",
                                  "4:memory:/docker/x\n3:cpuset:/y\n2:cpuacct,cpu:/\n0::/\n");
    ck_assert_int_eq(first.processors, 2);
    ck_assert_uint_eq(first.memory, 500);
    ck_assert_int_eq(limited("true", "").processors, 8);
}
END_TEST

Suite *test_suite(void) {
    Suite *const suite = suite_create("command");
    TCase *const tests = tcase_create("all");
    tcase_add_checked_fixture(tests, start_afresh, NULL);
    tcase_add_test(tests, words_after_the_main_class_are_its_own);
    tcase_add_test(tests, a_jar_is_the_whole_class_path);
    tcase_add_test(tests, a_class_path_that_starts_the_main_class_is_no_jar);
    tcase_add_test(tests, old_spellings_still_work);
    tcase_add_test(tests, module_options_become_properties);
    tcase_add_test(tests, the_environment_surrounds_the_command_line);
    tcase_add_test(tests, thaws_own_options_arrive);
    tcase_add_test(tests, hotspot_flags_are_honoured_or_harmless);
    tcase_add_loop_test(tests, a_bad_option_is_named, 0, COUNT_OF(bad_options));
    tcase_add_test(tests, the_tightest_cgroup_counts);
    suite_add_tcase(suite, tests);
    return suite;
}
