/* Which capabilities an environment can have, and has. */
#include "vm/api/jvmti/env.h"
#include "vm/options/release.h"

#define AS_SET_BIT(name) known.name = 1;

AgentCapabilities agents_capabilities;

/* Only one environment at a time may have these, as on HotSpot. */
static const AgentCapabilities exclusive = {.can_suspend = 1,
                                            .can_generate_breakpoint_events = 1,
                                            .can_generate_field_access_events = 1,
                                            .can_generate_field_modification_events = 1,
                                            .can_generate_sampled_object_alloc_events = 1};

JVMTI_CAPABILITY(can_generate_early_vmstart, ONLOAD);

static AgentCapabilities potential(const AgentEnv *agent) {
    extern const CapabilityOffer first_offer[] __asm__("__start_jvmti_offers");
    extern const CapabilityOffer end_of_offers[] __asm__("__stop_jvmti_offers");
    ASSERT_LOCKED_LAST(&agents_lock);
    AgentCapabilities result = agents_capabilities;
    for (const CapabilityOffer *offer = first_offer; offer < end_of_offers; offer++)
        if (offer->when == OFFERED_ALWAYS || agents_phase == PHASE_ONLOAD) result.bits |= offer->offered.bits;
    for (const AgentEnv *other = agent_envs; other; other = other->next)
        if (other != agent) result.bits &= ~(other->capabilities.bits & exclusive.bits);
    result.can_retransform_classes &= agent->is_retransformable;
    result.can_support_virtual_threads &= vm_release->has_virtual_threads;
    return result;
}

static void write_out(jvmtiCapabilities *out, AgentCapabilities capabilities) {
    memset(out, 0, sizeof *out);
    memcpy(out, &capabilities, sizeof capabilities);
}

/* An agent may leave anything in the bits that have no meaning. */
static uint64_t read_in(const jvmtiCapabilities *in) {
    AgentCapabilities known = {0}, given;
    AGENT_CAPABILITIES(AS_SET_BIT)
    known.can_support_virtual_threads = vm_release->has_virtual_threads;
    memcpy(&given, in, sizeof given);
    return given.bits & known.bits;
}

JVMTI_FUNCTION(140, GetPotentialCapabilities, jvmtiCapabilities *capabilities) {
    JVMTI_CHECK(env, PHASE_ONLOAD | PHASE_LIVE);
    JVMTI_NOT_NULL(capabilities);
    mutex_lock(&agents_lock);
    write_out(capabilities, potential((AgentEnv *)env));
    mutex_unlock(&agents_lock);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(89, GetCapabilities, jvmtiCapabilities *capabilities) {
    JVMTI_CHECK(env, PHASE_ANY);
    JVMTI_NOT_NULL(capabilities);
    write_out(capabilities, ((AgentEnv *)env)->capabilities);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(142, AddCapabilities, const jvmtiCapabilities *capabilities) {
    JVMTI_ENTER(env, PHASE_ONLOAD | PHASE_LIVE);
    JVMTI_NOT_NULL(capabilities);
    AgentEnv *agent = (AgentEnv *)env;
    const uint64_t wanted = read_in(capabilities);
    mutex_lock(&agents_lock);
    const bool is_available = !(wanted & ~potential(agent).bits);
    if (is_available) {
        agent->capabilities.bits |= wanted;
        agents_capabilities.bits |= wanted;
    }
    mutex_unlock(&agents_lock);
    JVMTI_REQUIRE(is_available, NOT_AVAILABLE);
    agents_update(t);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(143, RelinquishCapabilities, const jvmtiCapabilities *capabilities) {
    JVMTI_ENTER(env, PHASE_ONLOAD | PHASE_LIVE);
    JVMTI_NOT_NULL(capabilities);
    mutex_lock(&agents_lock);
    ((AgentEnv *)env)->capabilities.bits &= ~read_in(capabilities);
    mutex_unlock(&agents_lock);
    agents_update(t);
    return JVMTI_ERROR_NONE;
}
