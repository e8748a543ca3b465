#include "base/x86_access.h"
#include "test/unit/unit.h"
#include <stdint.h>
#include <string.h>

/* The assembler puts each instruction after a byte with its length. A length of 0 ends the list. */
#define SIZED(instruction) ".byte 2f - 1f\n1: " instruction "\n2:\n"
#define LIST(name, instructions) \
    extern const uint8_t name[]; \
    __asm__(".pushsection .rodata\n" #name ":\n" instructions ".byte 0\n.popsection")

/* clang-format off */
LIST(accesses,
     SIZED("movb %al, (%rdi)") SIZED("movq %r9, 8(%rsp)") SIZED("movl %eax, (%rbp)") SIZED("movl %eax, (%r12)")
     SIZED("movl %eax, 0x1234(%r13,%r8,8)") SIZED("movl %eax, 16(,%rcx,4)") SIZED("movl %eax, 16(%rip)")
     SIZED("movb $1, (%rax)") SIZED("movw $1, (%rax)") SIZED("movl $1, (%rax)") SIZED("movq $1, (%rax)")
     SIZED("cmpl $1, (%rax)") SIZED("cmpl $1000, (%rax)") SIZED("imull $1000, (%rax), %ecx") SIZED("shll $3, (%rax)")
     SIZED("testb $1, (%rax)") SIZED("testl $1, (%rax)") SIZED("negl (%rax)") SIZED("incl (%rax)")
     SIZED("lock xaddq %rax, (%rdx)") SIZED("btl $3, (%rax)") SIZED("rep movsb") SIZED("rep stosq")
     SIZED("movdqu (%rsi), %xmm9") SIZED("pshufd $1, (%rsi), %xmm0") SIZED("crc32q (%rsi), %rax")
     SIZED("pinsrb $1, (%rsi), %xmm0") SIZED("vmovdqu (%rsi), %ymm0") SIZED("vmovdqu %ymm8, 32(%r8,%r9)")
     SIZED("vinserti128 $1, (%rsi), %ymm0, %ymm0") SIZED("vmovdqu64 64(%rsi), %zmm16")
     SIZED("vpcmpub $4, (%rdi), %ymm17, %k1"));
LIST(transfers, SIZED("call *(%rax)") SIZED("jmp *8(%rax)") SIZED("pushq (%rax)") SIZED("popq %r12") SIZED("ret"));
LIST(loads, SIZED("movzbl (%rax), %r10d") SIZED("movswq (%rax), %r10") SIZED("movl (%r10), %r10d"));
LIST(swap, SIZED("lock cmpxchgl %ecx, (%rdx)"));
/* clang-format on */

#define FOR_INSTRUCTIONS(at, list) for (const uint8_t *at = (list) + 1; (at)[-1]; (at) += (at)[-1] + 1)

static mcontext_t stopped_at(const uint8_t *instruction) {
    mcontext_t context = {0};
    for (int i = REG_R8; i <= REG_RSP; i++) context.gregs[i] = -1;
    context.gregs[REG_RIP] = (greg_t)instruction;
    return context;
}

START_TEST(the_code_goes_on_at_the_next_instruction) {
    FOR_INSTRUCTIONS(at, accesses) {
        mcontext_t context = stopped_at(at);
        const mcontext_t expected = stopped_at(at + at[-1]);
        ck_assert(x86_skip_access(&context));
        ck_assert_msg(!memcmp(context.gregs, expected.gregs, sizeof context.gregs), "at byte %td", at - accesses);
    }
}
END_TEST

START_TEST(what_moves_the_stack_or_the_code_is_refused) {
    FOR_INSTRUCTIONS(at, transfers) {
        mcontext_t context = stopped_at(at);
        ck_assert(!x86_skip_access(&context) && context.gregs[REG_RIP] == (greg_t)at);
    }
}
END_TEST

START_TEST(a_load_gives_zero_and_a_swap_succeeds) {
    enum { ZERO_FLAG = 0x40 };
    FOR_INSTRUCTIONS(at, loads) {
        mcontext_t context = stopped_at(at);
        ck_assert(x86_skip_access(&context) && !context.gregs[REG_R10] && context.gregs[REG_RDX]);
    }
    mcontext_t context = stopped_at(swap + 1);
    ck_assert(x86_skip_access(&context) && context.gregs[REG_EFL] == ZERO_FLAG);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("x86_access");
    TCase *tests = tcase_create("x86_access");
    tcase_add_test(tests, the_code_goes_on_at_the_next_instruction);
    tcase_add_test(tests, what_moves_the_stack_or_the_code_is_refused);
    tcase_add_test(tests, a_load_gives_zero_and_a_swap_succeeds);
    suite_add_tcase(suite, tests);
    return suite;
}
