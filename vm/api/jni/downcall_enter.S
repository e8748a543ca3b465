/* downcall_enter of downcall.h. The plan is in r10, the arguments at r11, and the function in r9 until that is loaded. */
    .intel_syntax noprefix
    .set OWNER, 0
    .set FLOAT_COUNT, 8
    .set STACK_COUNT, 9
    .set HANDLE_SHIFT, 2
    .set INTEGERS, 12 /* After the receiver's. */
    .set FLOATS, 20
    .set STACK, 38

/* Loads what the DowncallSource at `source` names. Changes rax and rcx. */
.macro fetch register, source
    movzx ecx, word ptr [r10 + \source]
    movzx eax, ch
    mov \register, [r11 + 8 * rax]
    shl \register, cl
.endm

/* Leaves the function in r10. */
.macro load_integers
    mov rsi, [r10 + OWNER]
    test rsi, rsi
    jnz 9f
    mov esi, [r11]
    shl rsi, HANDLE_SHIFT
9:  fetch rdx, INTEGERS
    fetch r8, (INTEGERS+4)
    fetch rax, (INTEGERS+6)
    xchg rax, r9
    movzx ecx, word ptr [r10 + INTEGERS + 2]
    mov r10, rax
    movzx eax, ch
    mov rax, [r11 + 8 * rax]
    shl rax, cl
    mov rcx, rax
.endm

    .text
    .balign 16
    .globl downcall_enter
    .hidden downcall_enter
    .type downcall_enter, @function
downcall_enter:
    .cfi_startproc
    mov r10, rsi
    mov r11, rdx
    mov r9, rcx
    cmp word ptr [r10 + FLOAT_COUNT], 0 /* And the count that follows it. */
    jne 1f
    load_integers
    jmp r10

1:  push rbp
    .cfi_def_cfa_offset 16
    .cfi_offset rbp, -16
    mov rbp, rsp
    .cfi_def_cfa_register rbp
    movzx edx, byte ptr [r10 + FLOAT_COUNT]
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    cmp edx, \n
    je 2f
    movzx eax, byte ptr [r10 + FLOATS + 2 * \n + 1]
    movsd xmm\n, [r11 + 8 * rax]
    .endr
2:  movzx edx, byte ptr [r10 + STACK_COUNT]
    test dl, 1
    jz 3f
    push rax /* Keeps the stack aligned. */
3:  test edx, edx
    jz 5f
4:  fetch rax, (STACK-2+2*rdx)
    push rax
    dec edx
    jnz 4b
5:  load_integers
    call r10
    leave
    .cfi_def_cfa rsp, 8
    ret
    .cfi_endproc
    .size downcall_enter, . - downcall_enter

    .section .note.GNU-stack, "", @progbits
