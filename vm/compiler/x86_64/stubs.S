/* The stubs of stub_list.h, which are copied to SPACE_STUBS and so refer to nothing outside themselves.
 * r15 is space_base and r14 the Thread. The operands are in eax and r11d; rax is also the method and the result. */
#include "base/space_layout.h"
#include "primitives.h"
#include "vm/code/stub_list.h"
#include "vm/compiler/x86_64/offsets.h"

    .intel_syntax noprefix

#define DEFINE_CONSTANT(name, value, definition) .set name, value;
    ASSEMBLY_CONSTANTS(DEFINE_CONSTANT)
    .set next_id, 0
#define DEFINE_ID(name) .set ID_##name, next_id; .set next_id, next_id + 1;
    STUBS(DEFINE_ID)
    .set TABLE, SPACE_RUNTIME_TABLE
    .set RECURSION_MASK, (1 << OWNER_SHIFT) - RECURSION_ONE
    .set LONGEST_SHORT_COPY, 256

.macro stub name
    .balign 16
stub_\name:
.endm

/* Has C serve a callee stub. */
.macro serve_call name
    mov r11d, ID_\name
    jmp call_into_c
.endm

/* Has C serve a preserving stub. */
.macro serve_preserving name
    push rbp
    mov rbp, rsp
    push r11
    push rax
    mov r11d, ID_\name
    jmp preserve_around_c
.endm

.macro enter_method
    mov r11d, [r15 + rax + METHOD_ENTRY]
    add r11, r15
    jmp r11
.endm

/* Moves each allocatable register to or from its place in the StubFrame at rsp. */
.macro transfer saving, instruction, register, number
    .if \saving
    \instruction [rsp + FRAME_REGISTERS + 8 * \number], \register
    .else
    \instruction \register, [rsp + FRAME_REGISTERS + 8 * \number]
    .endif
.endm
.macro transfer_all saving
    transfer \saving, mov, rcx, 1
    transfer \saving, mov, rdx, 2
    transfer \saving, mov, rbx, 3
    transfer \saving, mov, rsi, 6
    transfer \saving, mov, rdi, 7
    .irp n, 8, 9, 10, 12, 13
    transfer \saving, mov, r\n, \n
    .endr
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14
    transfer \saving, movsd, xmm\n, (16 + \n)
    .endr
.endm

/* Sets ZF if the class in eax is initialized, or this thread is initializing it. */
.macro test_initialized
    mov r11d, [r15 + rax + CLASS_STATE]
    cmp dword ptr [r15 + r11 + STATE_STATUS], INITIALIZED
    je 9f
    mov r11d, [r15 + r11 + STATE_INIT_THREAD]
    cmp r11d, [r14 + THREAD_ID]
9:
.endm

    .section .rodata
    .globl stubs_start, stubs_end, stub_offsets, stub_enter, stub_enter_return, stub_resume
    .hidden stubs_start, stubs_end, stub_offsets, stub_enter, stub_enter_return, stub_resume
    .balign 16
stubs_start:

stub RUNTIME
    cmp eax, [r15 + TABLE + TABLE_HASH_CODE]
    je identity_hash
    mov r11d, ID_RUNTIME
call_into_c:
    push rbp
    mov rbp, rsp
    sub rsp, FRAME_SIZE
    mov [rsp], rdi
    mov [rsp + 8], rsi
    mov [rsp + 16], rdx
    mov [rsp + 24], rcx
    mov [rsp + 32], r8
    mov [rsp + 40], r9
    mov [rsp + FRAME_FIRST], rax
    mov rdi, r14
    mov rsi, rsp
    mov edx, r11d
    call [r15 + TABLE + TABLE_SERVE]
    test al, al
    jz unwind
    mov rax, [rsp + FRAME_FIRST]
    leave
    ret

identity_hash:
    mov eax, [r15 + 8 * rdi + OBJECT_LOCK]
    shr eax, 1
    jnc 1f
    ret
1:  jmp [r15 + TABLE + TABLE_COMPUTE_HASH]

preserve_around_c:
    sub rsp, FRAME_FIRST
    transfer_all 1
    cmp r11d, ID_TRAP
    je deoptimize
    mov rdi, r14
    mov rsi, rsp
    mov edx, r11d
    call [r15 + TABLE + TABLE_SERVE]
served:
    test al, al
    jz 1f
    transfer_all 0
    mov rax, [rsp + FRAME_FIRST]
    leave
    ret
1:  cmp dword ptr [r14 + THREAD_EXCEPTION], 0
    je deoptimize

/* Cuts the stack back until rbp's frame returns to a site that may catch the pending exception, or to C. That frame then
 * serves as a stub's, and if it is one, its saved registers are still there. */
unwind:
    mov rdi, rbp
    call [r15 + TABLE + TABLE_UNWIND]
    mov rbp, rax
    lea rsp, [rbp - FRAME_SIZE]
    test dl, dl
    jnz 1f
deoptimize:
    mov rdi, r14
    mov rsi, rsp
    call [r15 + TABLE + TABLE_DEOPTIMIZE]
    mov rbp, [rbp]
    test al, al
    jz unwind
    mov rax, [rsp + FRAME_FIRST]
1:  leave
    ret

.macro leave_c
    push rbp
    mov rbp, rsp
    push rbx
    push r12
    push r13
    push r14
    push r15
    push rax
    mov r14, rdi
    mov r15, r9
.endm

/* Value enter(Thread *t, uint32_t entry, const Value *args, uint32_t count, uint32_t method, char *space_base) */
    .balign 16
stub_enter:
    leave_c
    mov r11d, esi
    add r11, r15
    mov eax, r8d
    mov ecx, ecx
    cmp ecx, 6
    ja 2f
1:  mov rdi, [rdx]
    mov rsi, [rdx + 8]
    mov rcx, [rdx + 24]
    mov r8, [rdx + 32]
    mov r9, [rdx + 40]
    mov rdx, [rdx + 16]
    call r11
stub_enter_return:
    mov rbx, [rbp - 8]
    mov r12, [rbp - 16]
    mov r13, [rbp - 24]
    mov r14, [rbp - 32]
    mov r15, [rbp - 40]
    leave
    ret
2:  test cl, 1
    jz 3f
    push rax
3:  push [rdx + 8 * rcx - 8]
    dec ecx
    cmp ecx, 6
    ja 3b
    jmp 1b

/* Value resume(Thread *t, size_t size, bool (*fill)(StubFrame *, void *), void *context, unused, char *space_base) */
    .balign 16
stub_resume:
    leave_c
    lea rax, [rip + stub_enter_return]
    push rax
    push rbp
    sub rsp, rsi
    mov rbp, rsp
    sub rsp, FRAME_SIZE
    mov rdi, rsp
    mov rsi, rcx
    call rdx
    jmp served

stub DISPATCH
    enter_method

stub INTERFACE
    movzx r11d, word ptr [r15 + rax + METHOD_SLOT]
    mov eax, [r15 + rax + METHOD_OWNER]
    shl r11d, 8
    or r11d, [r15 + rax + CLASS_ITABLE_BUCKET]
    call stub_SELECT
    jmp rbx

stub SELECT
    mov ebx, [r15 + 8 * rdi]
    movzx r10d, r11b
    add rbx, r15
    movzx r10d, byte ptr [rbx + r10 + CLASS_ITABLE_SKIPS]
    mov ebx, [rbx + CLASS_ITABLE]
    shr r11d, 8
    lea ebx, [rbx + ITABLE_ENTRY_SIZE * r10]
1:  cmp eax, [r15 + rbx]
    jne 2f
    mov ebx, [r15 + rbx + ITABLE_METHODS]
    lea ebx, [rbx + 4 * r11]
    mov ebx, [r15 + rbx]
    test ebx, ebx
    jz 3f
    mov eax, ebx
    mov ebx, [r15 + rbx + METHOD_ENTRY]
    add rbx, r15
    ret
2:  add ebx, ITABLE_ENTRY_SIZE
    cmp dword ptr [r15 + rbx - ITABLE_ENTRY_SIZE], 0
    jne 1b
3:  lea rbx, [rip + 4f]
    ret
4:  shl r11, 32
    or rax, r11
    serve_call SELECT

/* The return address tells which method it is. */
stub REENTER
    pop rax
    sub rax, r15
    serve_call REENTER

/* Goes to label 2 unless `array` has r8 elements from `index`. A negative number counts as too large. */
.macro check_range array, index
    mov r10d, [r15 + 8 * \array + ARRAY_LENGTH]
    lea r9, [\index + r8]
    cmp r9, r10
    ja 2f
.endm

.macro mark_card address
    lea rax, [\address]
    sub rax, r15
    shr rax, SPACE_CARD_SHIFT
    mov byte ptr [r15 + rax + SPACE_CARDS], CARD_DIRTY
.endm

/* Bytes for each Class.element_type. */
element_sizes:
#define AS_SIZE(type, keyword, Name, Box, member, letter, size, code, wider) | ((type_letter == letter) & size)
    .set type_letter, 0
    .rept 'Z' + 1
    .byte 0 FIELD_TYPES(AS_SIZE)
    .set type_letter, type_letter + 1
    .endr

/* A short copy between arrays of one class goes straight to copy_elements. It spans at most two cards. */
stub ARRAY_COPY
    test edi, edi
    jz 2f
    test edx, edx
    jz 2f
    mov eax, [r15 + 8 * rdi]
    cmp eax, [r15 + 8 * rdx]
    jne 2f
    movzx eax, byte ptr [r15 + rax + CLASS_ELEMENT_TYPE]
    test eax, eax
    jz 2f
    check_range rdi, rsi
    check_range rdx, rcx
    lea r9, [rip + element_sizes]
    movzx r9d, byte ptr [r9 + rax]
    mov r10, r8
    imul r10, r9
    cmp r10, LONGEST_SHORT_COPY
    ja 2f
    imul rsi, r9
    imul rcx, r9
    lea rdi, [r15 + 8 * rdi + ARRAY_DATA]
    add rsi, rdi
    lea rdi, [r15 + 8 * rdx + ARRAY_DATA]
    add rdi, rcx
    mov edx, r10d
    cmp al, 'L'
    jne 3f
    test edx, edx /* An empty range may start where the heap and its cards end. */
    jz 3f
    mark_card rdi
    mark_card (rdi+rdx-1)
3:  jmp [r15 + TABLE + TABLE_COPY]
2:  .irp register, rdi, rsi, rdx, rcx, r8
    push \register
    .endr
    call [r15 + TABLE + TABLE_TRY_COPY]
    .irp register, r8, rcx, rdx, rsi, rdi
    pop \register
    .endr
    test al, al
    jz 1f
    ret
1:  serve_call ARRAY_COPY

stub ARRAY_CLONE
    push rdi
    call [r15 + TABLE + TABLE_TRY_CLONE]
    pop rdi
    and eax, eax
    jz 1f
    ret
1:  serve_call ARRAY_CLONE

/* Blocks as thread_block does, but wakes no stopper, which looks again soon. No register holds a reference. */
stub FOREIGN
    push rbp
    mov rbp, rsp
    sub rsp, FOREIGN_SIZE
    mov r11, [r14 + THREAD_TOP_FRAME]
    lea r10, [rsp + FOREIGN_RUN]
    mov [r10], r11
    mov dword ptr [r10 + HEADER_KIND], COMPILED_KIND
    mov [r10 + RUN_LINK], rbp
    mov byte ptr [r10 + RUN_IS_IN_STUB], 0
    lea r13, [r15 + rax]
    mov r11, [r14 + THREAD_ROOT_COUNT]
    mov [rsp], r10
    mov dword ptr [rsp + HEADER_KIND], NATIVE_KIND
    mov [rsp + NATIVE_METHOD], r13
    mov qword ptr [rsp + NATIVE_ARGS], 0
    mov [rsp + NATIVE_SCOPE], r11
    mov [r14 + THREAD_TOP_FRAME], rsp
    mov [r14 + THREAD_BLOCKED_SP], rsp
    mov dword ptr [r14 + THREAD_BLOCKED], 1
    mov eax, 8 /* As many vector registers as a variadic function may have been given. */
    call rbx
    mov rbx, rax
    movq r12, xmm0
    mov rdi, r14
    mov rsi, rsp
    call [r15 + TABLE + TABLE_END_FOREIGN]
    test al, al
    jz unwind
    movzx ecx, byte ptr [r13 + METHOD_RETURN_TYPE]
    mov eax, ebx
    cmp ecx, 'F'
    cmove eax, r12d
    cmp ecx, 'J'
    cmove rax, rbx
    cmp ecx, 'D'
    cmove rax, r12
    leave
    ret

.irp name, CALLEE_OF_SITE, FAIL_CHECK, NEW_MULTI_ARRAY
stub \name
    serve_call \name
.endr

.irp name, TRAP, THROW, POLL, SAMPLE, DYNAMIC_CONSTANT, CONFIRM, NEW_SLOW
stub \name
    serve_preserving \name
.endr

/* A marked link has returned here. Its words go back on the stack, as if its frame had called TRAP. */
stub DEOPTIMIZE
    sub rsp, 8
    jmp stub_TRAP

stub STRESS
    mov r11, [r15 + TABLE + TABLE_STRESS]
    test r11, r11
    jz 1f
    add r11, [rsp]
    sub word ptr [r11], 1
    jc 1f
    ret
1:  serve_preserving STRESS

stub INITIALIZE
    test_initialized
    jne 1f
    ret
1:  serve_preserving INITIALIZE

stub MIRROR
    mov r11d, [r15 + rax + CLASS_STATE]
    mov r11d, [r15 + r11 + STATE_MIRROR]
    test r11d, r11d
    jz 1f
    mov eax, r11d
    ret
1:  serve_preserving MIRROR

stub CONSTANT
    push rcx
    mov ecx, [r15 + rax + CLASS_POOL]
    add rcx, r15
    mov ecx, [rcx + POOL_ENTRY_SIZE * r11 + POOL_CONSTANT]
    mov ecx, [r15 + rcx]
    test ecx, ecx
    cmovnz eax, ecx
    pop rcx
    jz stub_DYNAMIC_CONSTANT
    ret

stub NEW
    test_initialized
    jne stub_NEW_SLOW
    mov r11d, [r15 + rax + CLASS_INSTANCE_SIZE]
    add r11d, 7
    shr r11d, 3
    add r11d, [r14 + THREAD_CURSOR]
    cmp r11d, [r14 + THREAD_LIMIT]
    ja stub_NEW_SLOW
    push rcx
    mov ecx, [r14 + THREAD_CURSOR]
    mov [r14 + THREAD_CURSOR], r11d
    mov [r15 + 8 * rcx], eax
    mov eax, ecx
    pop rcx
    ret

.irp size, 1, 2, 4, 8
stub NEW_ARRAY_\size
    push rcx
    lea ecx, [\size * r11 + ARRAY_DATA + 7]
    jmp new_array
.endr

/* ecx has the size in bytes, plus 7. A negative length counts as too long. */
new_array:
    push rdx
    cmp r11d, LONGEST_INLINE_ARRAY
    ja 1f
    mov edx, [r15 + rax + CLASS_STATE]
    cmp dword ptr [r15 + rdx + STATE_STATUS], 0
    je 1f
    mov edx, [r14 + THREAD_CURSOR]
    shr ecx, 3
    add ecx, edx
    cmp ecx, [r14 + THREAD_LIMIT]
    ja 1f
    mov [r14 + THREAD_CURSOR], ecx
    mov [r15 + 8 * rdx], eax
    mov [r15 + 8 * rdx + ARRAY_LENGTH], r11d
    mov eax, edx
    pop rdx
    pop rcx
    ret
1:  pop rdx
    pop rcx
    serve_preserving NEW_ARRAY_1

stub FINALIZABLE
    mov r11d, [r15 + 8 * rax]
    test byte ptr [r15 + r11 + CLASS_FLAGS], FINALIZABLE_FLAG
    jnz 1f
    ret
1:  serve_preserving FINALIZABLE

/* Leaves the object in r11d, its lock word in eax, and in ecx the word for this thread holding it once. */
.macro read_lock
    push rcx
    mov r11d, eax
    mov ecx, [r14 + THREAD_LOCK_ID]
    shl ecx, OWNER_SHIFT
    mov eax, [r15 + 8 * r11 + OBJECT_LOCK]
.endm

/* Changes the word from eax to ecx. Label 1 is its start, and 3 leaves the work to C. */
.macro swap_lock name, count
1:  lock cmpxchg [r15 + 8 * r11 + OBJECT_LOCK], ecx
    pop rcx
    jne 4f
    \count dword ptr [r14 + THREAD_HELD_LOCKS]
    ret
3:  pop rcx
4:  mov eax, r11d
    serve_preserving \name
.endm

/* Leaves in rdx, which it saves, what to add to r14 + THREAD_DISPLACED for the DisplacedHash of the object in r11d. */
.macro find_displaced
    push rdx
    mov edx, r11d
    and edx, 2 * (DISPLACED_COUNT - 1)
    shl edx, 2
.endm

stub LOCK
    read_lock
    test eax, eax
    jnz 2f
    swap_lock LOCK, inc
2:  test al, HASHED
    jnz 5f
    xor ecx, eax
    and ecx, ~DISPLACED
    test ecx, ~RECURSION_MASK
    jnz 3b
    cmp ecx, RECURSION_MASK
    lea ecx, [rax + RECURSION_ONE]
    jne 1b
    jmp 3b
5:  find_displaced
    cmp dword ptr [r14 + rdx + THREAD_DISPLACED], 0
    jne 6f
    mov [r14 + rdx + THREAD_DISPLACED + DISPLACED_WORD], eax
    mov [r14 + rdx + THREAD_DISPLACED], r11d
    pop rdx
    or ecx, DISPLACED
    jmp 1b
6:  pop rdx
    jmp 3b

stub UNLOCK
    read_lock
    xor ecx, eax
    jnz 2f
    swap_lock UNLOCK, dec
2:  cmp ecx, DISPLACED
    je 5f
    test ecx, ~(RECURSION_MASK | DISPLACED)
    lea ecx, [rax - RECURSION_ONE]
    jz 1b
    jmp 3b
5:  find_displaced
    mov ecx, [r14 + rdx + THREAD_DISPLACED + DISPLACED_WORD]
    lock cmpxchg [r15 + 8 * r11 + OBJECT_LOCK], ecx
    jne 6f
    mov dword ptr [r14 + rdx + THREAD_DISPLACED], 0
6:  pop rdx
    pop rcx
    jne 4b
    dec dword ptr [r14 + THREAD_HELD_LOCKS]
    ret

/* Runs `yes` if the class in eax is a subtype of the one in r11d, and otherwise `no`. As class_is_subtype. */
.macro test_subtype yes, no
0:  cmp eax, r11d
    je 7f
    test byte ptr [r15 + r11 + CLASS_ACCESS + 1], INTERFACE_FLAG >> 8
    jz 2f
    push rcx
    mov ecx, [r15 + r11 + CLASS_ITABLE_BUCKET]
    add ecx, eax
    movzx ecx, byte ptr [r15 + rcx + CLASS_ITABLE_SKIPS]
    mov eax, [r15 + rax + CLASS_ITABLE]
    lea eax, [rax + ITABLE_ENTRY_SIZE * rcx]
    pop rcx
1:  cmp r11d, [r15 + rax]
    je 7f
    add eax, ITABLE_ENTRY_SIZE
    cmp dword ptr [r15 + rax - ITABLE_ENTRY_SIZE], 0
    jne 1b
    \no
2:  cmp byte ptr [r15 + r11 + CLASS_ELEMENT_TYPE], 0
    jne 3f
    cmp word ptr [r15 + r11 + CLASS_DEPTH], DISPLAY_SIZE
    jae 4f
    push rcx
    movzx ecx, word ptr [r15 + r11 + CLASS_DEPTH]
    lea eax, [rax + 4 * rcx]
    pop rcx
    cmp r11d, [r15 + rax + CLASS_DISPLAY]
    jne 6f
7:  \yes
3:  mov eax, [r15 + rax + CLASS_COMPONENT]
    mov r11d, [r15 + r11 + CLASS_COMPONENT]
    test eax, eax
    jnz 0b
6:  \no
4:  mov eax, [r15 + rax + CLASS_SUPER]
    cmp eax, r11d
    je 7b
    test eax, eax
    jnz 4b
    jmp 6b
.endm

.macro answer value
    mov eax, \value
    ret
.endm

stub IS_SUBTYPE
    test_subtype "answer 1", "answer 0"

/* Anything fits an array of Object, the one component without a superclass. */
stub CHECK_STORE
    mov r11d, [r15 + 8 * r11]
    mov r11d, [r15 + r11 + CLASS_COMPONENT]
    cmp dword ptr [r15 + r11 + CLASS_SUPER], 0
    je 7f
stub_CHECK_CAST:
    test eax, eax
    jz 7f
    mov eax, [r15 + 8 * rax]
    test_subtype ret, "jmp stub_TRAP"
stubs_end:

    .balign 4
stub_offsets:
#define DEFINE_OFFSET(name) .long stub_##name - stubs_start;
    STUBS(DEFINE_OFFSET)

    .section .note.GNU-stack, "", @progbits
