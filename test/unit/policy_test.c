#include "base/clock.h"
#include "options.h"
#include "test/unit/unit.h"
#include "vm/tiering/policy.h"
#include "vm/tiering/queue.h"

#define FOR_STATES(state) for (UnitState state = UNIT_NO_STATE + 1; (state) != UNIT_STATE_COUNT; (state)++)
#define EVENT_BIT(name) (1U << EVENT_##name)

/* The states that the events in the set `events` can lead to, as a set. */
static uint32_t reachable(UnitState start, uint32_t events) {
    uint32_t reached = 1U << start;
    for (int round = 0; round < UNIT_STATE_COUNT; round++) {
        FOR_STATES(state) {
            for (UnitEvent event = 0; reached >> state & 1 && event < TIER_EVENT_COUNT; event++)
                if (events >> event & 1) reached |= 1U << policy_next_state(state, event);
        }
    }
    return reached & ~(1U << UNIT_NO_STATE);
}

static bool is_awaiting(UnitState state) { return policy_next_state(state, EVENT_COMPILED); }

START_TEST(every_state_can_be_reached) {
    const uint32_t reached = reachable(UNIT_STORED, UINT32_MAX);
    FOR_STATES(state) ck_assert_msg(reached >> state & 1, "state %d cannot be reached", state);
}
END_TEST

START_TEST(a_busy_unit_ends_optimized_unless_that_has_failed) {
    const uint32_t busy = EVENT_BIT(CALLED) | EVENT_BIT(SAMPLED) | EVENT_BIT(COMPILED);
    FOR_STATES(state) {
        const bool has_failed =
            state == UNIT_AWAITING_FALLBACK || state == UNIT_FALLBACK || state == UNIT_NOT_COMPILABLE;
        ck_assert_msg((reachable(state, busy) >> UNIT_OPTIMIZED & 1) != has_failed, "from state %d", state);
    }
    ck_assert(reachable(UNIT_INTERPRETED, EVENT_BIT(LOOPED) | EVENT_BIT(COMPILED)) >> UNIT_OPTIMIZED & 1);
}
END_TEST

/* The request that the compiler is working on stands for the state. */
START_TEST(only_the_compiler_ends_a_wait) {
    FOR_STATES(state) {
        for (UnitEvent event = 0; event < TIER_EVENT_COUNT; event++) {
            const bool is_compilers = event == EVENT_COMPILED || event == EVENT_FAILED;
            if (is_awaiting(state) || is_compilers)
                ck_assert_int_eq(policy_next_state(state, event) != UNIT_NO_STATE, is_awaiting(state) && is_compilers);
        }
    }
}
END_TEST

START_TEST(all_code_is_replaced_when_it_traps_or_is_lost) {
    FOR_STATES(state) {
        const UnitState compiled = policy_next_state(state, EVENT_COMPILED);
        if (!compiled) continue;
        ck_assert_int_eq(policy_next_state(compiled, EVENT_TRAPPED), state);
        ck_assert(is_awaiting(policy_next_state(policy_next_state(compiled, EVENT_DISCARDED), EVENT_CALLED)));
        ck_assert_int_eq(policy_next_state(compiled, EVENT_EVICTED), UNIT_INTERPRETED);
    }
}
END_TEST

START_TEST(failing_does_not_go_round) {
    FOR_STATES(state) {
        const UnitState failed = policy_next_state(state, EVENT_FAILED);
        if (failed) ck_assert(!(reachable(failed, ~(EVENT_BIT(DISCARDED) | EVENT_BIT(EVICTED))) >> state & 1));
    }
}
END_TEST

START_TEST(without_samples_there_is_no_baseline_tier) {
    vm_options.compile_in_foreground = true;
    ck_assert(!(reachable(UNIT_STORED, UINT32_MAX) >> UNIT_BASELINE & 1));
    vm_options.deterministic_jit = true;
    ck_assert(reachable(UNIT_STORED, UINT32_MAX) >> UNIT_BASELINE & 1);
    vm_options = vm_default_options;
}
END_TEST

START_TEST(a_new_site_never_waits_longer_than_compiling_takes) {
    enum { SIZE = 5000 };
    uint32_t before = 0;
    for (int versions = 0; versions <= UINT8_MAX; versions++) {
        const Unit unit = {.osr_bci = NOT_OSR, .recompilations = (uint8_t)versions};
        const uint32_t needed = policy_traps_needed(&unit, SIZE, 0);
        ck_assert(needed >= before && needed <= SIZE);
        before = needed;
    }
    ck_assert_uint_eq(before, SIZE);
}
END_TEST

START_TEST(a_site_that_is_not_cured_waits_ever_longer) {
    const Unit unit = {.osr_bci = NOT_OSR};
    for (uint32_t futile = 1; futile <= UINT8_MAX + 1; futile++) {
        const uint32_t needed = policy_traps_needed(&unit, 100, futile);
        ck_assert(needed >= 1U << 30 || needed == 4 * policy_traps_needed(&unit, 100, futile - 1));
    }
}
END_TEST

/* The samples that find a thread running in the next ten seconds, if every `period`th does. */
static int count_samples(SamplingPace *pace, int64_t *age, int period) {
    int ticks = 0;
    for (const int64_t end = *age + 10 * (int64_t)NANOS_PER_SECOND; *age < end;)
        *age += queue_next_tick(pace, ++ticks % period ? TICK_EMPTY : TICK_USEFUL, *age);
    return ticks / period;
}

START_TEST(a_server_that_is_mostly_in_system_calls_gets_its_share_of_samples) {
    const int always = count_samples(&(SamplingPace){0}, &(int64_t){0}, 1);
    for (int period = 2; period <= 20; period++)
        ck_assert_int_eq(count_samples(&(SamplingPace){0}, &(int64_t){0}, period), always / period);
}
END_TEST

START_TEST(an_idle_process_is_sampled_once_a_second_until_a_thread_runs) {
    SamplingPace pace = {0};
    int64_t age = 0;
    count_samples(&pace, &age, INT32_MAX);
    ck_assert_int_eq(queue_next_tick(&pace, TICK_EMPTY, age), NANOS_PER_SECOND);
    ck_assert_int_le(queue_next_tick(&pace, TICK_USEFUL, age), 10 * NANOS_PER_MILLI);
    ck_assert_int_le(queue_next_tick(&pace, TICK_EMPTY, age), 10 * NANOS_PER_MILLI);
}
END_TEST

static int64_t tick_after_many(SamplingPace *pace, int useful_period) {
    for (int i = 1; i <= 1000; i++) queue_next_tick(pace, i % useful_period ? TICK_FRUITLESS : TICK_USEFUL, 0);
    return pace->tick;
}

START_TEST(samples_are_rare_only_while_nearly_all_code_is_optimized) {
    SamplingPace pace = {0};
    ck_assert_int_eq(tick_after_many(&pace, 8), NANOS_PER_MILLI);
    ck_assert_int_gt(tick_after_many(&pace, 50), 5 * NANOS_PER_MILLI);
    ck_assert_int_eq(tick_after_many(&pace, 2), NANOS_PER_MILLI);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("policy");
    TCase *tests = tcase_create("policy");
    tcase_add_test(tests, every_state_can_be_reached);
    tcase_add_test(tests, a_busy_unit_ends_optimized_unless_that_has_failed);
    tcase_add_test(tests, only_the_compiler_ends_a_wait);
    tcase_add_test(tests, all_code_is_replaced_when_it_traps_or_is_lost);
    tcase_add_test(tests, failing_does_not_go_round);
    tcase_add_test(tests, without_samples_there_is_no_baseline_tier);
    tcase_add_test(tests, a_new_site_never_waits_longer_than_compiling_takes);
    tcase_add_test(tests, a_site_that_is_not_cured_waits_ever_longer);
    tcase_add_test(tests, a_server_that_is_mostly_in_system_calls_gets_its_share_of_samples);
    tcase_add_test(tests, an_idle_process_is_sampled_once_a_second_until_a_thread_runs);
    tcase_add_test(tests, samples_are_rare_only_while_nearly_all_code_is_optimized);
    suite_add_tcase(suite, tests);
    return suite;
}
