/* Every bytecode (JVMS 6.5), written once. Stack effects are JavaType letters, deepest first; "*" depends on the
 * operand or on what the stack holds. */
#pragma once
#include <stdint.h>

/* What follows the opcode. POOL3 and POOL4 have one and two more bytes after a two-byte index. */
typedef enum __attribute__((packed)) {
    FMT_NONE,
    FMT_U1,
    FMT_S1,
    FMT_S2,
    FMT_LOCAL,
    FMT_IINC,
    FMT_POOL1,
    FMT_POOL2,
    FMT_POOL3,
    FMT_POOL4,
    FMT_OFFSET2,
    FMT_OFFSET4,
    FMT_SWITCH,
    FMT_WIDE,
} OperandFormat;

enum {
    OPF_THROWS = 1,
    OPF_BRANCH = 2, /* Its operand is a target. */
    OPF_STOPS = 4,  /* Control does not fall through. */
    OPF_LOAD = 8,   /* Pushes a local. */
    OPF_STORE = 16, /* Pops into a local. */
};

#define OPCODES(X) /* name, code, operands, pops, pushes, flags */ \
    X(nop, 0x00, FMT_NONE, "", "", 0)                              \
    X(aconst_null, 0x01, FMT_NONE, "", "L", 0)                     \
    X(iconst_m1, 0x02, FMT_NONE, "", "I", 0)                       \
    X(iconst_0, 0x03, FMT_NONE, "", "I", 0)                        \
    X(iconst_1, 0x04, FMT_NONE, "", "I", 0)                        \
    X(iconst_2, 0x05, FMT_NONE, "", "I", 0)                        \
    X(iconst_3, 0x06, FMT_NONE, "", "I", 0)                        \
    X(iconst_4, 0x07, FMT_NONE, "", "I", 0)                        \
    X(iconst_5, 0x08, FMT_NONE, "", "I", 0)                        \
    X(lconst_0, 0x09, FMT_NONE, "", "J", 0)                        \
    X(lconst_1, 0x0a, FMT_NONE, "", "J", 0)                        \
    X(fconst_0, 0x0b, FMT_NONE, "", "F", 0)                        \
    X(fconst_1, 0x0c, FMT_NONE, "", "F", 0)                        \
    X(fconst_2, 0x0d, FMT_NONE, "", "F", 0)                        \
    X(dconst_0, 0x0e, FMT_NONE, "", "D", 0)                        \
    X(dconst_1, 0x0f, FMT_NONE, "", "D", 0)                        \
    X(bipush, 0x10, FMT_S1, "", "I", 0)                            \
    X(sipush, 0x11, FMT_S2, "", "I", 0)                            \
    X(ldc, 0x12, FMT_POOL1, "", "*", OPF_THROWS)                   \
    X(ldc_w, 0x13, FMT_POOL2, "", "*", OPF_THROWS)                 \
    X(ldc2_w, 0x14, FMT_POOL2, "", "*", OPF_THROWS)                \
    X(iload, 0x15, FMT_LOCAL, "", "I", OPF_LOAD)                   \
    X(lload, 0x16, FMT_LOCAL, "", "J", OPF_LOAD)                   \
    X(fload, 0x17, FMT_LOCAL, "", "F", OPF_LOAD)                   \
    X(dload, 0x18, FMT_LOCAL, "", "D", OPF_LOAD)                   \
    X(aload, 0x19, FMT_LOCAL, "", "L", OPF_LOAD)                   \
    X(iload_0, 0x1a, FMT_NONE, "", "I", OPF_LOAD)                  \
    X(iload_1, 0x1b, FMT_NONE, "", "I", OPF_LOAD)                  \
    X(iload_2, 0x1c, FMT_NONE, "", "I", OPF_LOAD)                  \
    X(iload_3, 0x1d, FMT_NONE, "", "I", OPF_LOAD)                  \
    X(lload_0, 0x1e, FMT_NONE, "", "J", OPF_LOAD)                  \
    X(lload_1, 0x1f, FMT_NONE, "", "J", OPF_LOAD)                  \
    X(lload_2, 0x20, FMT_NONE, "", "J", OPF_LOAD)                  \
    X(lload_3, 0x21, FMT_NONE, "", "J", OPF_LOAD)                  \
    X(fload_0, 0x22, FMT_NONE, "", "F", OPF_LOAD)                  \
    X(fload_1, 0x23, FMT_NONE, "", "F", OPF_LOAD)                  \
    X(fload_2, 0x24, FMT_NONE, "", "F", OPF_LOAD)                  \
    X(fload_3, 0x25, FMT_NONE, "", "F", OPF_LOAD)                  \
    X(dload_0, 0x26, FMT_NONE, "", "D", OPF_LOAD)                  \
    X(dload_1, 0x27, FMT_NONE, "", "D", OPF_LOAD)                  \
    X(dload_2, 0x28, FMT_NONE, "", "D", OPF_LOAD)                  \
    X(dload_3, 0x29, FMT_NONE, "", "D", OPF_LOAD)                  \
    X(aload_0, 0x2a, FMT_NONE, "", "L", OPF_LOAD)                  \
    X(aload_1, 0x2b, FMT_NONE, "", "L", OPF_LOAD)                  \
    X(aload_2, 0x2c, FMT_NONE, "", "L", OPF_LOAD)                  \
    X(aload_3, 0x2d, FMT_NONE, "", "L", OPF_LOAD)                  \
    X(iaload, 0x2e, FMT_NONE, "LI", "I", OPF_THROWS)               \
    X(laload, 0x2f, FMT_NONE, "LI", "J", OPF_THROWS)               \
    X(faload, 0x30, FMT_NONE, "LI", "F", OPF_THROWS)               \
    X(daload, 0x31, FMT_NONE, "LI", "D", OPF_THROWS)               \
    X(aaload, 0x32, FMT_NONE, "LI", "L", OPF_THROWS)               \
    X(baload, 0x33, FMT_NONE, "LI", "I", OPF_THROWS)               \
    X(caload, 0x34, FMT_NONE, "LI", "I", OPF_THROWS)               \
    X(saload, 0x35, FMT_NONE, "LI", "I", OPF_THROWS)               \
    X(istore, 0x36, FMT_LOCAL, "I", "", OPF_STORE)                 \
    X(lstore, 0x37, FMT_LOCAL, "J", "", OPF_STORE)                 \
    X(fstore, 0x38, FMT_LOCAL, "F", "", OPF_STORE)                 \
    X(dstore, 0x39, FMT_LOCAL, "D", "", OPF_STORE)                 \
    X(astore, 0x3a, FMT_LOCAL, "L", "", OPF_STORE)                 \
    X(istore_0, 0x3b, FMT_NONE, "I", "", OPF_STORE)                \
    X(istore_1, 0x3c, FMT_NONE, "I", "", OPF_STORE)                \
    X(istore_2, 0x3d, FMT_NONE, "I", "", OPF_STORE)                \
    X(istore_3, 0x3e, FMT_NONE, "I", "", OPF_STORE)                \
    X(lstore_0, 0x3f, FMT_NONE, "J", "", OPF_STORE)                \
    X(lstore_1, 0x40, FMT_NONE, "J", "", OPF_STORE)                \
    X(lstore_2, 0x41, FMT_NONE, "J", "", OPF_STORE)                \
    X(lstore_3, 0x42, FMT_NONE, "J", "", OPF_STORE)                \
    X(fstore_0, 0x43, FMT_NONE, "F", "", OPF_STORE)                \
    X(fstore_1, 0x44, FMT_NONE, "F", "", OPF_STORE)                \
    X(fstore_2, 0x45, FMT_NONE, "F", "", OPF_STORE)                \
    X(fstore_3, 0x46, FMT_NONE, "F", "", OPF_STORE)                \
    X(dstore_0, 0x47, FMT_NONE, "D", "", OPF_STORE)                \
    X(dstore_1, 0x48, FMT_NONE, "D", "", OPF_STORE)                \
    X(dstore_2, 0x49, FMT_NONE, "D", "", OPF_STORE)                \
    X(dstore_3, 0x4a, FMT_NONE, "D", "", OPF_STORE)                \
    X(astore_0, 0x4b, FMT_NONE, "L", "", OPF_STORE)                \
    X(astore_1, 0x4c, FMT_NONE, "L", "", OPF_STORE)                \
    X(astore_2, 0x4d, FMT_NONE, "L", "", OPF_STORE)                \
    X(astore_3, 0x4e, FMT_NONE, "L", "", OPF_STORE)                \
    X(iastore, 0x4f, FMT_NONE, "LII", "", OPF_THROWS)              \
    X(lastore, 0x50, FMT_NONE, "LIJ", "", OPF_THROWS)              \
    X(fastore, 0x51, FMT_NONE, "LIF", "", OPF_THROWS)              \
    X(dastore, 0x52, FMT_NONE, "LID", "", OPF_THROWS)              \
    X(aastore, 0x53, FMT_NONE, "LIL", "", OPF_THROWS)              \
    X(bastore, 0x54, FMT_NONE, "LII", "", OPF_THROWS)              \
    X(castore, 0x55, FMT_NONE, "LII", "", OPF_THROWS)              \
    X(sastore, 0x56, FMT_NONE, "LII", "", OPF_THROWS)              \
    X(pop, 0x57, FMT_NONE, "*", "*", 0)                            \
    X(pop2, 0x58, FMT_NONE, "*", "*", 0)                           \
    X(dup, 0x59, FMT_NONE, "*", "*", 0)                            \
    X(dup_x1, 0x5a, FMT_NONE, "*", "*", 0)                         \
    X(dup_x2, 0x5b, FMT_NONE, "*", "*", 0)                         \
    X(dup2, 0x5c, FMT_NONE, "*", "*", 0)                           \
    X(dup2_x1, 0x5d, FMT_NONE, "*", "*", 0)                        \
    X(dup2_x2, 0x5e, FMT_NONE, "*", "*", 0)                        \
    X(swap, 0x5f, FMT_NONE, "*", "*", 0)                           \
    X(iadd, 0x60, FMT_NONE, "II", "I", 0)                          \
    X(ladd, 0x61, FMT_NONE, "JJ", "J", 0)                          \
    X(fadd, 0x62, FMT_NONE, "FF", "F", 0)                          \
    X(dadd, 0x63, FMT_NONE, "DD", "D", 0)                          \
    X(isub, 0x64, FMT_NONE, "II", "I", 0)                          \
    X(lsub, 0x65, FMT_NONE, "JJ", "J", 0)                          \
    X(fsub, 0x66, FMT_NONE, "FF", "F", 0)                          \
    X(dsub, 0x67, FMT_NONE, "DD", "D", 0)                          \
    X(imul, 0x68, FMT_NONE, "II", "I", 0)                          \
    X(lmul, 0x69, FMT_NONE, "JJ", "J", 0)                          \
    X(fmul, 0x6a, FMT_NONE, "FF", "F", 0)                          \
    X(dmul, 0x6b, FMT_NONE, "DD", "D", 0)                          \
    X(idiv, 0x6c, FMT_NONE, "II", "I", OPF_THROWS)                 \
    X(ldiv, 0x6d, FMT_NONE, "JJ", "J", OPF_THROWS)                 \
    X(fdiv, 0x6e, FMT_NONE, "FF", "F", 0)                          \
    X(ddiv, 0x6f, FMT_NONE, "DD", "D", 0)                          \
    X(irem, 0x70, FMT_NONE, "II", "I", OPF_THROWS)                 \
    X(lrem, 0x71, FMT_NONE, "JJ", "J", OPF_THROWS)                 \
    X(frem, 0x72, FMT_NONE, "FF", "F", 0)                          \
    X(drem, 0x73, FMT_NONE, "DD", "D", 0)                          \
    X(ineg, 0x74, FMT_NONE, "I", "I", 0)                           \
    X(lneg, 0x75, FMT_NONE, "J", "J", 0)                           \
    X(fneg, 0x76, FMT_NONE, "F", "F", 0)                           \
    X(dneg, 0x77, FMT_NONE, "D", "D", 0)                           \
    X(ishl, 0x78, FMT_NONE, "II", "I", 0)                          \
    X(lshl, 0x79, FMT_NONE, "JI", "J", 0)                          \
    X(ishr, 0x7a, FMT_NONE, "II", "I", 0)                          \
    X(lshr, 0x7b, FMT_NONE, "JI", "J", 0)                          \
    X(iushr, 0x7c, FMT_NONE, "II", "I", 0)                         \
    X(lushr, 0x7d, FMT_NONE, "JI", "J", 0)                         \
    X(iand, 0x7e, FMT_NONE, "II", "I", 0)                          \
    X(land, 0x7f, FMT_NONE, "JJ", "J", 0)                          \
    X(ior, 0x80, FMT_NONE, "II", "I", 0)                           \
    X(lor, 0x81, FMT_NONE, "JJ", "J", 0)                           \
    X(ixor, 0x82, FMT_NONE, "II", "I", 0)                          \
    X(lxor, 0x83, FMT_NONE, "JJ", "J", 0)                          \
    X(iinc, 0x84, FMT_IINC, "", "", 0)                             \
    X(i2l, 0x85, FMT_NONE, "I", "J", 0)                            \
    X(i2f, 0x86, FMT_NONE, "I", "F", 0)                            \
    X(i2d, 0x87, FMT_NONE, "I", "D", 0)                            \
    X(l2i, 0x88, FMT_NONE, "J", "I", 0)                            \
    X(l2f, 0x89, FMT_NONE, "J", "F", 0)                            \
    X(l2d, 0x8a, FMT_NONE, "J", "D", 0)                            \
    X(f2i, 0x8b, FMT_NONE, "F", "I", 0)                            \
    X(f2l, 0x8c, FMT_NONE, "F", "J", 0)                            \
    X(f2d, 0x8d, FMT_NONE, "F", "D", 0)                            \
    X(d2i, 0x8e, FMT_NONE, "D", "I", 0)                            \
    X(d2l, 0x8f, FMT_NONE, "D", "J", 0)                            \
    X(d2f, 0x90, FMT_NONE, "D", "F", 0)                            \
    X(i2b, 0x91, FMT_NONE, "I", "I", 0)                            \
    X(i2c, 0x92, FMT_NONE, "I", "I", 0)                            \
    X(i2s, 0x93, FMT_NONE, "I", "I", 0)                            \
    X(lcmp, 0x94, FMT_NONE, "JJ", "I", 0)                          \
    X(fcmpl, 0x95, FMT_NONE, "FF", "I", 0)                         \
    X(fcmpg, 0x96, FMT_NONE, "FF", "I", 0)                         \
    X(dcmpl, 0x97, FMT_NONE, "DD", "I", 0)                         \
    X(dcmpg, 0x98, FMT_NONE, "DD", "I", 0)                         \
    X(ifeq, 0x99, FMT_OFFSET2, "I", "", OPF_BRANCH)                \
    X(ifne, 0x9a, FMT_OFFSET2, "I", "", OPF_BRANCH)                \
    X(iflt, 0x9b, FMT_OFFSET2, "I", "", OPF_BRANCH)                \
    X(ifge, 0x9c, FMT_OFFSET2, "I", "", OPF_BRANCH)                \
    X(ifgt, 0x9d, FMT_OFFSET2, "I", "", OPF_BRANCH)                \
    X(ifle, 0x9e, FMT_OFFSET2, "I", "", OPF_BRANCH)                \
    X(if_icmpeq, 0x9f, FMT_OFFSET2, "II", "", OPF_BRANCH)          \
    X(if_icmpne, 0xa0, FMT_OFFSET2, "II", "", OPF_BRANCH)          \
    X(if_icmplt, 0xa1, FMT_OFFSET2, "II", "", OPF_BRANCH)          \
    X(if_icmpge, 0xa2, FMT_OFFSET2, "II", "", OPF_BRANCH)          \
    X(if_icmpgt, 0xa3, FMT_OFFSET2, "II", "", OPF_BRANCH)          \
    X(if_icmple, 0xa4, FMT_OFFSET2, "II", "", OPF_BRANCH)          \
    X(if_acmpeq, 0xa5, FMT_OFFSET2, "LL", "", OPF_BRANCH)          \
    X(if_acmpne, 0xa6, FMT_OFFSET2, "LL", "", OPF_BRANCH)          \
    X(goto, 0xa7, FMT_OFFSET2, "", "", OPF_BRANCH | OPF_STOPS)     \
    X(jsr, 0xa8, FMT_OFFSET2, "", "*", OPF_BRANCH | OPF_STOPS)     \
    X(ret, 0xa9, FMT_LOCAL, "", "", OPF_STOPS)                     \
    X(tableswitch, 0xaa, FMT_SWITCH, "I", "", OPF_STOPS)           \
    X(lookupswitch, 0xab, FMT_SWITCH, "I", "", OPF_STOPS)          \
    X(ireturn, 0xac, FMT_NONE, "I", "", OPF_STOPS)                 \
    X(lreturn, 0xad, FMT_NONE, "J", "", OPF_STOPS)                 \
    X(freturn, 0xae, FMT_NONE, "F", "", OPF_STOPS)                 \
    X(dreturn, 0xaf, FMT_NONE, "D", "", OPF_STOPS)                 \
    X(areturn, 0xb0, FMT_NONE, "L", "", OPF_STOPS)                 \
    X(return, 0xb1, FMT_NONE, "", "", OPF_STOPS)                   \
    X(getstatic, 0xb2, FMT_POOL2, "*", "*", OPF_THROWS)            \
    X(putstatic, 0xb3, FMT_POOL2, "*", "*", OPF_THROWS)            \
    X(getfield, 0xb4, FMT_POOL2, "*", "*", OPF_THROWS)             \
    X(putfield, 0xb5, FMT_POOL2, "*", "*", OPF_THROWS)             \
    X(invokevirtual, 0xb6, FMT_POOL2, "*", "*", OPF_THROWS)        \
    X(invokespecial, 0xb7, FMT_POOL2, "*", "*", OPF_THROWS)        \
    X(invokestatic, 0xb8, FMT_POOL2, "*", "*", OPF_THROWS)         \
    X(invokeinterface, 0xb9, FMT_POOL4, "*", "*", OPF_THROWS)      \
    X(invokedynamic, 0xba, FMT_POOL4, "*", "*", OPF_THROWS)        \
    X(new, 0xbb, FMT_POOL2, "", "L", OPF_THROWS)                   \
    X(newarray, 0xbc, FMT_U1, "I", "L", OPF_THROWS)                \
    X(anewarray, 0xbd, FMT_POOL2, "I", "L", OPF_THROWS)            \
    X(arraylength, 0xbe, FMT_NONE, "L", "I", OPF_THROWS)           \
    X(athrow, 0xbf, FMT_NONE, "L", "", OPF_THROWS | OPF_STOPS)     \
    X(checkcast, 0xc0, FMT_POOL2, "L", "L", OPF_THROWS)            \
    X(instanceof, 0xc1, FMT_POOL2, "L", "I", OPF_THROWS)           \
    X(monitorenter, 0xc2, FMT_NONE, "L", "", OPF_THROWS)           \
    X(monitorexit, 0xc3, FMT_NONE, "L", "", OPF_THROWS)            \
    X(wide, 0xc4, FMT_WIDE, "", "", 0)                             \
    X(multianewarray, 0xc5, FMT_POOL3, "*", "L", OPF_THROWS)       \
    X(ifnull, 0xc6, FMT_OFFSET2, "L", "", OPF_BRANCH)              \
    X(ifnonnull, 0xc7, FMT_OFFSET2, "L", "", OPF_BRANCH)           \
    X(goto_w, 0xc8, FMT_OFFSET4, "", "", OPF_BRANCH | OPF_STOPS)   \
    X(jsr_w, 0xc9, FMT_OFFSET4, "", "*", OPF_BRANCH | OPF_STOPS)

#define AS_OPCODE_ENUM(name, code, ...) OP_##name = (code),
typedef enum { OPCODES(AS_OPCODE_ENUM) OPCODE_COUNT } Opcode;

typedef struct {
    char name[16];
    OperandFormat format;
    char pops[4], pushes[2];
    uint8_t flags;
} OpInfo;
extern const OpInfo op_info[OPCODE_COUNT];
