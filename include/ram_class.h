/* RAM classes: the VM's linked, native form of a class. Everything here lies in class space and is joined by links,
 * so a snapshot can hold it. Class, Method and Field hardly change once published; what does change lies in
 * ClassState. A field added here must be classified in snapshot/write/describe.c, and the structs must have no padding.
 */
#pragma once
#include "content.h"
#include "symbol.h"

/* JVMS 4.1, 4.5, 4.6 */
enum {
    ACC_PUBLIC = 0x1,
    ACC_PRIVATE = 0x2,
    ACC_PROTECTED = 0x4,
    ACC_STATIC = 0x8,
    ACC_FINAL = 0x10,
    ACC_SUPER = 0x20,
    ACC_SYNCHRONIZED = 0x20,
    ACC_VOLATILE = 0x40,
    ACC_BRIDGE = 0x40,
    ACC_TRANSIENT = 0x80,
    ACC_VARARGS = 0x80,
    ACC_NATIVE = 0x100,
    ACC_INTERFACE = 0x200,
    ACC_ABSTRACT = 0x400,
    ACC_STRICT = 0x800,
    ACC_SYNTHETIC = 0x1000,
    ACC_ANNOTATION = 0x2000,
    ACC_ENUM = 0x4000,
    ACC_MODULE = 0x8000,
};

enum {
    ACC_VISIBILITY = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED,
    ACC_OF_CLASSES = ACC_PUBLIC | ACC_FINAL | ACC_INTERFACE | ACC_ABSTRACT | ACC_SYNTHETIC | ACC_ANNOTATION | ACC_ENUM,
};

/* The major version of each release's class files. */
enum { JAVA_1 = 45, JAVA_4 = 48, JAVA_5, JAVA_6, JAVA_7, JAVA_8, JAVA_9, JAVA_11 = 55, JAVA_12, JAVA_16 = 60, JAVA_17 };

enum { MAX_ARRAY_DIMENSIONS = 255 };

/* Gives each name in a list the next bit of `type`, so that no two can share one. */
#define AS_FLAG_POSITION(name) name##_POSITION,
#define AS_FLAG(name) name = 1 << name##_POSITION,
#define DEFINE_FLAGS(list, type)                  \
    enum { list(AS_FLAG_POSITION) list##_COUNT }; \
    enum { list(AS_FLAG) };                       \
    _Static_assert(list##_COUNT <= 8 * sizeof(type), #list " do not fit")

/* Checked attributes as the class file has them, one after another: name index, length, body. See attributes.h. */
typedef struct {
    uint32_t length;
    uint8_t data[];
} Attributes;
typedef LINK(const Attributes) AttributesLink; /* Null when there are none. */

/* JVMS 4.4 */
typedef enum __attribute__((packed)) {
    POOL_UNUSED = 0,
    POOL_UTF8 = 1,
    POOL_INTEGER = 3,
    POOL_FLOAT = 4,
    POOL_LONG = 5,
    POOL_DOUBLE = 6,
    POOL_CLASS = 7,
    POOL_STRING = 8,
    POOL_FIELD = 9,
    POOL_METHOD = 10,
    POOL_INTERFACE_METHOD = 11,
    POOL_NAME_AND_TYPE = 12,
    POOL_METHOD_HANDLE = 15,
    POOL_METHOD_TYPE = 16,
    POOL_DYNAMIC = 17,
    POOL_INVOKE_DYNAMIC = 18,
} PoolTag;

/* JVMS 5.4.3.5 */
typedef enum {
    REF_GET_FIELD = 1,
    REF_GET_STATIC,
    REF_PUT_FIELD,
    REF_PUT_STATIC,
    REF_INVOKE_VIRTUAL,
    REF_INVOKE_STATIC,
    REF_INVOKE_SPECIAL,
    REF_NEW_INVOKE_SPECIAL,
    REF_INVOKE_INTERFACE,
} HandleKind;

/* One constant. Its tag, in a parallel array, says which members count. */
typedef struct {
    union {
        SymbolLink symbol; /* Utf8; and the text that a Class, String or MethodType names. */
        uint32_t bits;     /* Integer, Float; the high half of a Long or Double. */
        struct {           /* The two indexes of the other tags, in class-file order. A MethodHandle's kind is first. */
            uint16_t first, second;
        };
    };
    union {            /* Null until resolved. */
        ClassLink cls; /* May be frozen, as may the owner of a field or method. */
        LINK(Field) field;
        MethodLink method;
        LINK(Ref) constant; /* String, MethodType, MethodHandle, Dynamic: its slot in ClassState, set at definition. */
        uint32_t low_bits;  /* Long, Double. */
    };
} PoolEntry;

#define FIELD_FLAGS(X)                                                             \
    X(FIELD_INJECTED) /* Added by the VM: no reflection or resolution finds it. */ \
    X(FIELD_STABLE)                                                                \
    X(FIELD_CONTENDED) /* Has @Contended, in a class that may use it. */
DEFINE_FLAGS(FIELD_FLAGS, uint8_t);

struct Field {
    uint32_t offset; /* Bytes from the object's start; for a static, from the start of its owner's ClassState. */
    ClassLink owner;
    SymbolLink name, descriptor;
    AttributesLink attributes;
    uint16_t access;
    uint16_t constant_value; /* Pool index of a static's ConstantValue, or 0. */
    JavaType type;
    uint8_t flags;
    uint16_t folding; /* See vm/core/dependency.c. */
};

typedef enum __attribute__((packed)) {
    METHOD_BYTECODE,
    METHOD_NATIVE,
    METHOD_ABSTRACT,
    /* The rest are made by vm/jdk/invoke for one call site or descriptor, and belong to no class's method table. They
     * are called directly, need no initialized owner, and show in no stack walk. */
    METHOD_CALL_SITE,   /* An invokedynamic that the library links. */
    METHOD_POLYMORPHIC, /* MethodHandle.invoke or invokeExact, or a VarHandle access. */
    METHOD_INVOKE_BASIC,
    METHOD_LINK_TO_STATIC,
    METHOD_LINK_TO_SPECIAL,
    METHOD_LINK_TO_VIRTUAL,
    METHOD_LINK_TO_INTERFACE,
    METHOD_LINK_TO_NATIVE,
} MethodKind;

/* The first seven come from the JDK's annotations, in classes that may use them. */
#define METHOD_FLAGS(X)                                                                                              \
    X(METHOD_HIDDEN)                                                                                                 \
    X(METHOD_CALLER_SENSITIVE)                                                                                       \
    X(METHOD_LAMBDA_FORM)                                                                                            \
    X(METHOD_FORCE_INLINE)                                                                                           \
    X(METHOD_DONT_INLINE)                                                                                            \
    X(METHOD_RESERVED_STACK)                                                                                         \
    X(METHOD_SCOPED)                                                                                                 \
    X(METHOD_INJECTED)      /* Added by the VM: reflection does not list it. */                                      \
    X(METHOD_STAND_IN)      /* A static that invokevirtual calls for a VarHandle access, with the handle first. */   \
    X(METHOD_MALFORMED)     /* The parser met an illegal instruction and put nops from there on. Never verifies. */  \
    X(METHOD_SUBSTITUTED)   /* See vm/core/classes/substitute.h. */                                                  \
    X(METHOD_REDEFINED)     /* Its body has been replaced, in this run or in training. No stored code inlines it. */ \
    X(METHOD_DELETED)       /* The class's present version lacks it. */                                              \
    X(METHOD_POSES)         /* As the native that it ends by calling. See vm/core/threads/callers.h. */              \
    X(METHOD_HAS_INTRINSIC) /* Its substitute is an intrinsic in C. */
DEFINE_FLAGS(METHOD_FLAGS, uint16_t);

typedef struct {
    uint16_t start, end, handler, catch_type;
} ExceptionHandler;

/* What the interpreter has seen of a method. See include/profile.h. */
typedef struct Profile Profile;

/* The part of a method that changes. All zero at start. */
typedef union {
    LINK(Profile) profile; /* Of a MethodBody. */
    LINK(void) binding;    /* Of a method that has none: what it is bound to, in class space. */
} MethodState;

/* One version of a method's bytecode, with all that gives its indexes a meaning. A Method is the identity that links,
 * tables, handles and reflection hold, and calls run its current body. A frame, and compiled code, keep to the body
 * that they began with, so an old and a new version can coexist. */
struct MethodBody {
    MethodLink method;
    ClassLink pool; /* The class, or the version of it, that has the constants and call sites which the code names. */
    LINK(MethodState) state;
    LINK(Profile) trained;     /* The profile from the run that wrote the snapshot, or null. */
    AttributesLink attributes; /* Those of the Code attribute. */
    LINK(ExceptionHandler) handlers;
    uint16_t code_length, max_stack, max_locals, handler_count;
    uint8_t code[]; /* As in the class file, except that each invokedynamic ends in its index in Class.call_sites. */
};
typedef LINK(MethodBody) BodyLink;

enum { METHOD_NO_SLOT = UINT16_MAX, ENTRY_RUNTIME = SPACE_STUBS };

struct Method {
    uint32_t entry; /* Offset of the code that a compiled caller enters: ENTRY_RUNTIME until the method is compiled. */
    ClassLink owner;
    uint16_t slot; /* In the vtable, or for an interface's method in its itable. METHOD_NO_SLOT: never overridden. */
    uint16_t access;
    MethodKind kind;
    JavaType return_type;
    uint8_t arg_count, arg_slots; /* The receiver counts. A long or double is one argument and two slots. */
    SymbolLink shape;             /* A JavaType letter for each argument. */
    BodyLink body;                /* Null unless it is, or was, METHOD_BYTECODE. */
    LINK(MethodState) state;      /* Null if it has always been. */
    SymbolLink name, descriptor;
    uint16_t flags;
    union {
        uint16_t pool_index; /* METHOD_CALL_SITE: the owner's InvokeDynamic constant. */
        uint16_t substitute; /* METHOD_SUBSTITUTED: its index. */
    };
    AttributesLink attributes;
};

typedef enum {
    CLASS_WITHDRAWN = -1, /* Frozen for good. See include/frozen.h. */
    CLASS_FROZEN,
    CLASS_LOADED,
    CLASS_LINKED,
    CLASS_INITIALIZING,
    CLASS_INITIALIZED,
    CLASS_ERRONEOUS
} ClassStatus;

/* The part of a class that changes. All zero means frozen. It is followed by `root_count` references (static fields,
 * then heap constants), the other static fields, and a MethodState for each method. */
typedef struct {
    ClassStatus status; /* Set together with `mirror` when the class thaws. */
    Ref mirror;
    uint32_t init_thread; /* The Thread.id that runs <clinit>, while status is CLASS_INITIALIZING; else 0. */
    Ref init_error;
    Ref roots[];
} ClassState;

/* One of the interfaces that a class implements, directly or not. */
typedef struct {
    ClassLink interface;
    LINK(MethodLink) methods; /* By Method.slot. A null method: selection fails (JVMS 5.4.6). Null in an interface. */
} InterfaceEntry;

#define CLASS_FLAGS(X)                                                                                           \
    X(CLASS_HIDDEN)                                                                                              \
    X(CLASS_VM_MADE) /* Spun by vm/jdk/invoke: no access checks, no verification. */                             \
    X(CLASS_TRUSTED) /* From the JDK's image or made by its reflection: not verified. */                         \
    X(CLASS_MAGIC)   /* Extends MagicAccessorImpl: no access checks. */                                          \
    X(CLASS_FINALIZABLE)                                                                                         \
    X(CLASS_CLONEABLE)                                                                                           \
    X(CLASS_HAS_DEFAULTS) /* An interface that declares an instance method with a body. */                       \
    X(CLASS_CONTENDED)    /* Has @Contended itself, and may use it. */                                           \
    X(CLASS_RECORD)                                                                                              \
    X(CLASS_VERIFIED)                                                                                            \
    X(CLASS_HAS_CONSTANT_VALUES)                                                                                 \
    X(CLASS_FROM_JAR)        /* So its string constants are no data of the run, and a snapshot may hold them. */ \
    X(CLASS_IN_NAMED_MODULE) /* Set only in a class that was given as bytes. */                                  \
    X(CLASS_CORE)            /* The training run had loaded it when its boot layer was made. */
DEFINE_FLAGS(CLASS_FLAGS, uint16_t);

typedef enum __attribute__((packed)) {
    REFERENCE_NONE,
    REFERENCE_SOFT,
    REFERENCE_WEAK,
    REFERENCE_FINAL,
    REFERENCE_PHANTOM
} ReferenceKind;

enum { CLASS_DISPLAY_SIZE = 8, ITABLE_BUCKET_COUNT = 64 };

struct Class {
    /* The superclass at each depth, itself included; an array has only Object. */
    ClassLink display[CLASS_DISPLAY_SIZE];
    LINK(ClassState) state;
    LINK(InterfaceEntry) itable; /* A null entry follows the last. */
    ClassLink component;         /* Arrays only. */
    uint32_t instance_size;      /* Bytes, header included, not rounded up. 0 for arrays. */
    uint16_t itable_count;
    uint16_t depth; /* Superclasses above it. */
    uint16_t access, flags;
    JavaType element_type;   /* Arrays only. */
    JavaType primitive_type; /* The classes of int, void and their kin only. */
    ReferenceKind reference_kind;
    uint8_t major_version;
    uint32_t itable_bucket; /* Of an interface: its place in the `itable_skips` of the classes that have it. */
    uint8_t itable_skips[ITABLE_BUCKET_COUNT]; /* How many entries at the itable's start are in other buckets. */
    /* For the GcOutline of an instance: its slots, and its bytes without and for each element. All 0 if it has none. */
    uint32_t outline_slots;
    uint16_t outline_size, outline_element_size;
    uint32_t ref_count;
    LINK(uint32_t) ref_offsets; /* Every reference field of an instance, inherited too, but for Reference.referent. */
    ClassLink super, array_class;
    SymbolLink name;    /* "java/lang/String", "[I", "int". A hidden class has no "/0x..." here. */
    SymbolLink package; /* "java/lang"; empty for the unnamed package. An array has its element's. */
    LINK(Loader) loader;
    LINK(const PoolTag) pool_tags;
    LINK(PoolEntry) pool;
    LINK(Field) fields;
    LINK(Method) methods;
    LINK(uint16_t) interfaces;   /* Pool indexes of the direct superinterfaces. Use class_interface. */
    LINK(MethodLink) call_sites; /* The static method that each invokedynamic calls; null until linked. */
    uint16_t pool_count, field_count, method_count, interface_count;
    uint16_t call_site_count, vtable_count;
    uint16_t this_index, super_index; /* In the pool. */
    uint32_t root_count, state_size;
    LINK(struct ClassHistory) history; /* Null until someone tries to redefine it. */
    ClassLink origin;                  /* Null unless this is only a version of that class. */
    MethodLink initializer;            /* <clinit>, or null. */
    ClassLink nest_host;               /* Null until asked for. */
    AttributesLink attributes;
    LINK(const struct ClassSource) source; /* Null if only its content can tell a snapshot that it is the same. */
    ContentHash content;                   /* Of the class file. Zero for a class that the boot loader found. */
    LINK(struct GuardList) guards;
    LINK(Loader) keeper; /* Null unless the class can die before its loader. See class_keeper. */
    uint16_t modifiers;  /* As Class.getModifiers gives them. */
    uint16_t minor_version;
    MethodLink vtable[];
};

/* Redefining a class leaves its Class as it is. The new class file becomes a version: a record of the same type, with
 * the constants, attributes and bodies, and with tables of members that parallel the class's. It is no class to Java,
 * and only MethodBody.pool, and what is made for its call sites, lead to it. See vm/core/classes/version.h. */
typedef struct ClassHistory {
    ClassLink current;      /* The class itself, or its newest version. */
    ClassLink constants;    /* See vm/jdk/reflect/annotations.c. */
    LINK(MethodLink) added; /* See class_method_at. */
    uint32_t added_count, attempts;
    uint32_t batch; /* The number of the latest redefinition that it was part of. */
    Method first[]; /* The class's methods as they were defined. */
} ClassHistory;

static inline bool class_is_version(const Class *cls) { return cls->origin.offset; }
/* The class that a version belongs to; any other class itself. */
static inline Class *class_identity(const Class *cls) {
    return class_is_version(cls) ? GET(cls->origin) : (Class *)cls;
}
/* What has the present attributes of a class and its members, and the constants that those name. Across a collection
 * use version_hold. */
static inline Class *class_current(const Class *cls) {
    return cls->history.offset ? GET(GET(cls->history)->current) : (Class *)cls;
}
/* The methods of a class or version with the bodies that its own class file gave them. */
static inline Method *class_own_methods(const Class *cls) {
    return cls->history.offset ? GET(cls->history)->first : GET(cls->methods);
}

static inline ClassState *class_state(const Class *cls) { return (ClassState *)(space_base + cls->state.offset); }
static inline ClassStatus class_status(const Class *cls) {
    return __atomic_load_n(&class_state(cls)->status, __ATOMIC_ACQUIRE);
}
static inline bool class_is_frozen(const Class *cls) { return class_status(cls) <= CLASS_FROZEN; }
static inline bool class_is_interface(const Class *cls) { return cls->access & ACC_INTERFACE; }
static inline bool class_is_array(const Class *cls) { return cls->element_type != TYPE_NONE; }
static inline bool class_is_primitive(const Class *cls) { return cls->primitive_type != TYPE_NONE; }
/* Whether the VM makes it from another class, an element or a host, whose loader and lifetime it shares. */
static inline bool class_is_derived(const Class *cls) { return class_is_array(cls) || cls->flags & CLASS_VM_MADE; }
/* How a value of this class is passed and stored. */
static inline JavaType class_value_type(const Class *cls) {
    return cls->primitive_type ? cls->primitive_type : TYPE_REF;
}
/* The record that owns the class's memory and decides how long it lives. */
static inline Loader *class_keeper(const Class *cls) {
    return cls->keeper.offset ? GET(cls->keeper) : GET(cls->loader);
}
static inline Loader *method_keeper(const Method *method) { return class_keeper(GET(method->owner)); }
static inline const char *class_name(const Class *cls) { return GET(cls->name)->text; }

/* An array's two interfaces are the whole of its itable. */
static inline Class *class_interface(const Class *cls, int index) {
    if (class_is_array(cls)) return GET(GET(cls->itable)[index].interface);
    return GET(GET(cls->pool)[GET(cls->interfaces)[index]].cls);
}

static inline void *field_static_address(const Field *field) {
    return (char *)class_state(GET(field->owner)) + field->offset;
}
static inline bool method_has_receiver(const Method *method) {
    return !(method->access & ACC_STATIC) || method->flags & METHOD_STAND_IN;
}
static inline MethodBody *method_body(const Method *method) {
    ASSERT(method->body.offset, "%s has no bytecode", GET(method->name)->text);
    return (MethodBody *)(space_base + method->body.offset);
}
static inline Method *body_method(const MethodBody *body) { return GET(body->method); }
static inline Class *body_pool(const MethodBody *body) { return GET(body->pool); }
static inline Loader *body_keeper(const MethodBody *body) { return class_keeper(body_pool(body)); }
static inline bool method_is_linker(const Method *method) { return method->kind >= METHOD_CALL_SITE; }

static inline PoolTag pool_tag(const Class *cls, uint16_t index) { return GET(cls->pool_tags)[index]; }
static inline PoolEntry *pool_entry(const Class *cls, uint16_t index) { return &GET(cls->pool)[index]; }
static inline const Symbol *pool_symbol(const Class *cls, uint16_t index) {
    const Symbol *symbol = GET(pool_entry(cls, index)->symbol);
    ASSERT(symbol, "constant %u has no text", index);
    return symbol;
}
static inline uint64_t pool_wide_bits(const Class *cls, uint16_t index) {
    return (uint64_t)pool_entry(cls, index)->bits << 32 | pool_entry(cls, index)->low_bits;
}
/* For any constant whose second index is a NameAndType. */
static inline const Symbol *pool_member_name(const Class *cls, uint16_t index) {
    return pool_symbol(cls, pool_entry(cls, pool_entry(cls, index)->second)->first);
}
static inline const Symbol *pool_member_descriptor(const Class *cls, uint16_t index) {
    return pool_symbol(cls, pool_entry(cls, pool_entry(cls, index)->second)->second);
}
/* Whether the constant's value is an object, kept in a slot of ClassState. */
static inline bool pool_tag_is_heap_constant(PoolTag tag) {
    return tag == POOL_STRING || tag == POOL_METHOD_TYPE || tag == POOL_METHOD_HANDLE || tag == POOL_DYNAMIC;
}
/* The class that a resolved constant leads to: itself, or the member's owner. Otherwise NULL. */
static inline Class *pool_linked_class(const Class *cls, uint16_t index) {
    const PoolEntry *entry = pool_entry(cls, index);
    if (!entry->cls.offset) return NULL;
    switch (pool_tag(cls, index)) {
    case POOL_CLASS: return GET(entry->cls);
    case POOL_FIELD: return GET(GET(entry->field)->owner);
    case POOL_METHOD:
    case POOL_INTERFACE_METHOD: return GET(GET(entry->method)->owner);
    default: return NULL;
    }
}
