/* StringConcatFactory's call sites. Like the library's, the code measures the parts with StringConcatHelper.mix and
 * writes them backwards with prepend; both pass along a long that holds an index below the String's coder. */
#include "vm/jdk/invoke/concat.h"
#include "vm/jdk/invoke/site.h"
#include "vm/options/release.h"
#include <stdio.h>

#define HELPER "java/lang/StringConcatHelper"
#define CODER_UTF16 ((int64_t)1 << 32)

enum { RECIPE_ARGUMENT = 1, RECIPE_CONSTANT = 2, MAX_CONCAT_SLOTS = 200, MAX_CONCAT_CONSTANTS = 200 };

void concat_add_text(ConcatParts *parts, const char *text, size_t length) {
    if (length) VEC_PUSH(parts, (ConcatPart){.text = text, .length = length, .type = TYPE_REF});
}

static void emit_null_as_text(Assembler *a) {
    asm_op(a, OP_dup);
    const AsmBranch present = asm_branch(a, OP_ifnonnull);
    asm_op(a, OP_pop);
    asm_push_string(a, "null", strlen("null"));
    asm_land(a, present);
}

/* Returns the type that is left on the stack. */
static JavaType emit_conversion(Assembler *a, const char *type) {
    switch (type_of_letter(*type)) {
    case TYPE_BYTE:
    case TYPE_SHORT: return TYPE_INT;
    case TYPE_FLOAT: asm_call(a, OP_invokestatic, "java/lang/Float", "toString", "(F)" STRING_TYPE); return TYPE_REF;
    case TYPE_DOUBLE: asm_call(a, OP_invokestatic, "java/lang/Double", "toString", "(D)" STRING_TYPE); return TYPE_REF;
    case TYPE_REF:
        if (type_equals(type, STRING_TYPE))
            emit_null_as_text(a);
        else
            asm_call_helper(a, HELPER, "stringOf", "(" OBJECT_TYPE ")" STRING_TYPE);
        return TYPE_REF;
    default: return type_of_letter(*type);
    }
}

void concat_add_value(Assembler *a, ConcatParts *parts, const char *type) {
    const JavaType converted = emit_conversion(a, type);
    VEC_PUSH(parts, (ConcatPart){.type = converted, .local = asm_store_new(a, converted)});
}

/* The length and coder of all the texts together. */
static int64_t measure_texts(const ConcatParts *parts) {
    enum { CONTINUATION_MASK = 0xc0, CONTINUATION = 0x80, LAST_LATIN1_LEAD = 0xc3 };
    int64_t measure = 0;
    for (const ConcatPart *part = parts->items; part < parts->items + parts->count; part++)
        for (size_t i = 0; i < part->length; i++) {
            const uint8_t byte = (uint8_t)part->text[i];
            measure += (byte & CONTINUATION_MASK) != CONTINUATION;
            if (byte > LAST_LATIN1_LEAD) measure |= CODER_UTF16;
        }
    return measure;
}

/* Returns the type that it pushed. */
static JavaType emit_part(Assembler *a, const ConcatPart *part) {
    if (!part->text) {
        asm_load(a, part->type, part->local);
    } else if (part->length == 1) { /* Saves making a String. */
        asm_push_int(a, part->text[0]);
        return TYPE_CHAR;
    } else {
        asm_push_string(a, part->text, part->length);
    }
    return part->type;
}

/* Calls the overload for a part of this type. */
static void emit_step(Assembler *a, const char *name, const char *leading, JavaType type, const char *trailing) {
    char descriptor[64];
    snprintf(descriptor, sizeof descriptor, "(%s%s%s)J", leading, type == TYPE_REF ? STRING_TYPE : (char[]){type, 0},
             trailing);
    asm_call_helper(a, HELPER, name, descriptor);
}

/* Writes the last one or two of the first `count` parts, and returns how many are left. */
static size_t emit_prepend(Assembler *a, const ConcatPart *parts, size_t count) {
    const JavaType type = emit_part(a, &parts[--count]);
    if (vm_release->prepend_takes_prefix) {
        const ConcatPart prefix = count && parts[count - 1].text ? parts[--count] : (ConcatPart){.text = ""};
        asm_push_string(a, prefix.text, prefix.length);
        emit_step(a, "prepend", "J[B", type, STRING_TYPE);
    } else {
        emit_step(a, "prepend", "J[B", type, "");
    }
    return count;
}

void concat_finish(Assembler *a, ConcatParts *parts) {
    asm_push_long(a, measure_texts(parts));
    for (size_t i = 0; i < parts->count; i++)
        if (!parts->items[i].text) emit_step(a, "mix", "J", emit_part(a, &parts->items[i]), "");
    const uint16_t measure = asm_store_new(a, TYPE_LONG);
    asm_load(a, TYPE_LONG, measure);
    asm_call_helper(a, HELPER, "newArray", "(J)[B");
    asm_op(a, OP_dup);
    const uint16_t bytes = asm_store_new(a, TYPE_REF);
    asm_load(a, TYPE_LONG, measure);
    for (size_t left = parts->count; left;) {
        asm_load(a, TYPE_REF, bytes);
        left = emit_prepend(a, parts->items, left);
    }
    asm_call_helper(a, HELPER, "newString", "([BJ)" STRING_TYPE);
    asm_return(a, TYPE_REF);
    free(parts->items);
}

/* The constants are the static arguments after the recipe. */
static bool recipe_fits(const Site *site, const char *recipe, int constant_count) {
    int arguments = 0, constants = 0;
    for (const char *at = recipe; *at; at++) {
        arguments += *at == RECIPE_ARGUMENT;
        if (*at == RECIPE_CONSTANT && !site_argument(site, ++constants, POOL_STRING)) return false;
    }
    return arguments == descriptor_parameter_count(site->descriptor) && constants == constant_count &&
           constants <= MAX_CONCAT_CONSTANTS && parameter_slots(site->descriptor->text) <= MAX_CONCAT_SLOTS &&
           type_equals(descriptor_return_type(site->descriptor), STRING_TYPE);
}

/* The library gives String.valueOf's result for a primitive by itself, and that need not be a new String. */
static void emit_value_of(Assembler *a, JavaType type) {
    char descriptor[sizeof "(I)" STRING_TYPE];
    snprintf(descriptor, sizeof descriptor, "(%c)" STRING_TYPE,
             type == TYPE_BYTE || type == TYPE_SHORT ? TYPE_INT : type);
    asm_load(a, type, 0);
    asm_call(a, OP_invokestatic, "java/lang/String", "valueOf", descriptor);
    asm_return(a, TYPE_REF);
}

static void emit_recipe(Assembler *a, const Site *site, const char *recipe) {
    ConcatParts parts = {0};
    const char *type = site->descriptor->text + 1;
    uint16_t local = 0, constants = 0;
    for (const char *at = recipe; *at;) {
        const size_t literal = strcspn(at, "\1\2");
        if (literal) {
            concat_add_text(&parts, at, literal);
            at += literal;
        } else if (*at++ == RECIPE_CONSTANT) {
            const Symbol *constant = site_text_argument(site, ++constants, POOL_STRING);
            concat_add_text(&parts, constant->text, constant->length);
        } else {
            local = asm_load(a, type_of_letter(*type), local);
            concat_add_value(a, &parts, type);
            type = descriptor_skip(type);
        }
    }
    concat_finish(a, &parts);
}

static Method *spin(const Site *site, const char *recipe, int constant_count) {
    if (!recipe_fits(site, recipe, constant_count)) return NULL;
    Assembler a = asm_start(site->t, site->host, "Concat", site->index, &site->classes);
    asm_open_method(&a, ACC_STATIC, "concat", site->descriptor->text);
    if (recipe[0] == RECIPE_ARGUMENT && !recipe[1] && type_of_letter(site->descriptor->text[1]) != TYPE_REF)
        emit_value_of(&a, type_of_letter(site->descriptor->text[1]));
    else
        emit_recipe(&a, site, recipe);
    asm_close_method(&a);
    return asm_define(&a, NULL, 0);
}

Method *concat_spin(const Site *site) {
    char recipe[MAX_CONCAT_SLOTS + 1] = {0};
    const int count = descriptor_parameter_count(site->descriptor);
    if (count > MAX_CONCAT_SLOTS) return NULL;
    memset(recipe, RECIPE_ARGUMENT, count);
    return spin(site, recipe, site->bootstrap.argument_count);
}

Method *concat_spin_with_recipe(const Site *site) {
    const Symbol *recipe = site_text_argument(site, 0, POOL_STRING);
    return recipe ? spin(site, recipe->text, site->bootstrap.argument_count - 1) : NULL;
}
