/* Element types, and the typed pointer classes. */
#include "types.h"

PyTypeObject *PointerType;

Item *void_item, *byte_item, *unsigned_byte_item, *any_pointer_item;

static FerruleType nothing = {.kind = FERRULE_VOID, .name = "void"};

#define NUMBER(kind_, flags_, type_) \
    { .kind = kind_, .flags = flags_, .name = #type_, .size = sizeof(type_) }

/* The first that suits a type is its class. */
static struct Typed {
    const char *name;
    FerruleType type;
    Item item;
} typed[] = {
    {.name = "BytePointer", .type = NUMBER(FERRULE_SIGNED, FERRULE_CHAR, char)},
    {.name = "UBytePointer", .type = NUMBER(FERRULE_UNSIGNED, 0, uint8_t)},
    {.name = "PointerPointer",
     .type =
         {.kind = FERRULE_POINTER, .name = "void *", .size = sizeof(void *), .target = &nothing}},
    {.name = "ShortPointer", .type = NUMBER(FERRULE_SIGNED, 0, int16_t)},
    {.name = "UShortPointer", .type = NUMBER(FERRULE_UNSIGNED, 0, uint16_t)},
    {.name = "IntPointer", .type = NUMBER(FERRULE_SIGNED, 0, int32_t)},
    {.name = "UIntPointer", .type = NUMBER(FERRULE_UNSIGNED, 0, uint32_t)},
    {.name = "LongPointer", .type = NUMBER(FERRULE_SIGNED, 0, int64_t)},
    {.name = "ULongPointer", .type = NUMBER(FERRULE_UNSIGNED, 0, uint64_t)},
    {.name = "FloatPointer", .type = NUMBER(FERRULE_FLOAT, 0, float)},
    {.name = "DoublePointer", .type = NUMBER(FERRULE_FLOAT, 0, double)},
    {.name = "BoolPointer", .type = NUMBER(FERRULE_BOOL, 0, bool)},
    {.name = "SizeTPointer", .type = NUMBER(FERRULE_UNSIGNED, FERRULE_SIZE_T, size_t)},
};

static Item *typed_item(const FerruleType *type) {
    if (type->flags & FERRULE_CHAR && type->size == 1) return byte_item;
    for (size_t i = 0; i < Py_ARRAY_LENGTH(typed); i++) {
        const FerruleType *other = &typed[i].type;
        if (other->kind == type->kind && other->size == type->size &&
            !((other->flags ^ type->flags) & FERRULE_SIZE_T))
            return &typed[i].item;
    }
    return NULL;
}

static bool holds_address(const FerruleType *type) {
    return type->kind == FERRULE_POINTER || type->kind == FERRULE_STRING ||
           type->kind == FERRULE_FUNCTION;
}

static bool is_trivial(const FerruleType *type) {
    if (type->kind == FERRULE_ARRAY) return is_trivial(type->target);
    return type->kind == FERRULE_RECORD ? class_of(type)->item.trivial
                                        : type->kind != FERRULE_STANDARD;
}

Item *item_of(const FerruleType *type) {
    if (type->kind == FERRULE_RECORD) return &class_of(type)->item;
    if (LIKELY(type->runtime)) return type->runtime;
    Item *item = type->kind == FERRULE_VOID ? void_item : is_number(type) ? typed_item(type) : NULL;
    if (!item) {
        if (!(item = PyMem_RawCalloc(1, sizeof *item))) return (Item *)PyErr_NoMemory();
        Item *like = type->kind == FERRULE_ENUM ? typed_item(type->target)
                     : holds_address(type)      ? any_pointer_item
                                                : NULL;
        Py_ssize_t size = value_size(type);
        *item = (Item){.size = Py_MAX(size, 1),
                       .alignment = value_alignment(type),
                       .type = type,
                       .python = like ? like->python : PointerType,
                       .opaque = size <= 0,
                       .trivial = is_trivial(type)};
    }
    return ((FerruleType *)type)->runtime = item;
}

Item *item_pointed_at(const FerruleType *pointer) {
    if (pointer->kind == FERRULE_STRING) return byte_item;
    /* Rows of a length that is known only at run time are just their elements. */
    const FerruleType *target = pointer->target;
    while (target->kind == FERRULE_ARRAY && value_size(target) == 0) target = target->target;
    return item_of(target);
}

static bool is_integer(const FerruleType *type) {
    return type->kind == FERRULE_SIGNED || type->kind == FERRULE_UNSIGNED ||
           type->kind == FERRULE_ENUM;
}

static bool same_type(const FerruleType *wanted, const FerruleType *given) {
    if (wanted == given) return true;
    if (holds_address(wanted) && holds_address(given)) {
        if (given == any_pointer_item->type) return true;
        if (wanted->kind == FERRULE_POINTER && wanted->target->kind == FERRULE_VOID) return true;
        if (wanted->kind == FERRULE_FUNCTION || given->kind == FERRULE_FUNCTION)
            return wanted->kind == given->kind;
        return same_type(wanted->kind == FERRULE_STRING ? byte_item->type : wanted->target,
                         given->kind == FERRULE_STRING ? byte_item->type : given->target);
    }
    /* Bytes are bytes, and whether an enum is signed is the compiler's choice. */
    if (is_integer(wanted) && is_integer(given) && value_size(wanted) == value_size(given))
        return wanted->kind == given->kind || value_size(wanted) == 1 ||
               wanted->kind == FERRULE_ENUM || given->kind == FERRULE_ENUM;
    if (wanted->kind == FERRULE_FLOAT && wanted->size == 2 && is_integer(given))
        return value_size(given) == 2; /* a half's bits */
    if (wanted->kind != given->kind) return false;
    if (wanted->kind == FERRULE_RECORD) return class_of(wanted) == class_of(given);
    if (wanted->kind == FERRULE_ARRAY)
        return wanted->count == given->count && same_type(wanted->target, given->target);
    return wanted->kind == FERRULE_STANDARD ? wanted->detail == given->detail
                                            : wanted->size == given->size;
}

static const FerruleType *innermost(const FerruleType *type) {
    return type->kind == FERRULE_ARRAY ? innermost(type->target) : type;
}

bool item_accepts(const Item *wanted, const Item *given) {
    if (wanted == given || wanted == void_item || same_type(wanted->type, given->type)) return true;
    /* An array of arrays is laid out as a flat one is. */
    return (wanted->type->kind == FERRULE_ARRAY) != (given->type->kind == FERRULE_ARRAY) &&
           same_type(innermost(wanted->type), innermost(given->type));
}

int items_ready(PyObject *module, AddClass add_class) {
    static Item untyped = {.size = 1, .alignment = 1, .type = &nothing, .trivial = true};
    void_item = &untyped;
    byte_item = &typed[0].item;
    unsigned_byte_item = &typed[1].item;
    any_pointer_item = &typed[2].item;
    if (add_class(module, "Pointer",
                  "Native memory, with its bounds and its owner. The base of every bound type.",
                  void_item) < 0)
        return -1;
    PointerType = void_item->python;
    for (size_t i = 0; i < Py_ARRAY_LENGTH(typed); i++) {
        FerruleType *type = &typed[i].type;
        typed[i].item =
            (Item){.size = type->size, .alignment = type->size, .type = type, .trivial = true};
        type->runtime = &typed[i].item;
        char doc[200];
        snprintf(doc, sizeof doc,
                 "%s(values=None, /)\n--\n\nA pointer to `%s`. A count gives that many zeros, a "
                 "sequence or a buffer a copy,\nand nothing a null pointer.",
                 typed[i].name, type->name);
        if (add_class(module, typed[i].name, doc, &typed[i].item) < 0) return -1;
    }
    return 0;
}
