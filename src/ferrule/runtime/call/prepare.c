/* Studies a signature when it is first used, so that importing a large module does no such work. */
#include "private.h"

static void describe_integer(Quick *quick, const FerruleType *type) {
    int bits = Py_MIN(type->size * 8 - (type->kind == FERRULE_SIGNED), 63);
    quick->highest = type->kind == FERRULE_BOOL ? 1 : (long long)((1ull << bits) - 1);
    quick->lowest = type->kind == FERRULE_SIGNED ? -quick->highest - 1 : 0;
}

static void describe_pointer(Quick *quick, const FerruleParameter *parameter) {
    const FerruleType *type = parameter->type;
    bool by_value = type->kind == FERRULE_RECORD,
         reference = by_value || (type->flags & FERRULE_REFERENCE);
    bool constant = by_value || type->kind == FERRULE_STRING || (type->flags & FERRULE_CONST);
    Item *item = by_value ? item_of(type) : item_pointed_at(type);
    if (!item) PyErr_Clear();
    if (!item || (reference && !item->record)) return;
    quick->kind = type->kind == FERRULE_STRING ? QUICK_STRING : QUICK_POINTER;
    quick->item = item;
    quick->gives_text = gives_text(type);
    quick->python = type->kind == FERRULE_STRING ? NULL : item->python; /* its NUL is checked */
    quick->refused = constant ? 0 : POINTER_CONST;
    quick->takes_none = !reference && !(parameter->flags & FERRULE_NONNULL) &&
                        !(type->flags & FERRULE_REFUSES_NONE);
    quick->takes_bytes = constant && item->size == 1 && !item->record &&
                         item->type->kind != FERRULE_BOOL &&
                         (item == void_item || is_number(item->type));
    quick->takes_buffer =
        type->kind == FERRULE_POINTER && (item == void_item || is_number(item->type));
}

static bool is_narrow_string(const FerruleType *type) {
    const FerruleStandard *standard = has_shape(type, FERRULE_TEXT) ? standard_of(type) : NULL;
    return standard && type->arguments[0]->size == 1 && standard->make && standard->destruct &&
           standard->size <= QUICK_TEXT_SIZE && standard->alignment <= 16;
}

static void describe_parameter(Quick *quick, const FerruleParameter *parameter) {
    const FerruleType *type = parameter->type;
    bool const_reference =
        type->kind == FERRULE_POINTER && type->flags == (FERRULE_CONST | FERRULE_REFERENCE);
    if (is_narrow_string(const_reference ? type->target : type)) {
        quick->kind = QUICK_TEXT;
        quick->text = standard_of(const_reference ? type->target : type);
    } else if (type->kind == FERRULE_POINTER || type->kind == FERRULE_STRING ||
               type->kind == FERRULE_RECORD) {
        describe_pointer(quick, parameter);
    } else if (type->kind == FERRULE_FLOAT && !travels_by_address(type)) {
        if (type->size >= sizeof(float))
            quick->kind = type->size == sizeof(float) ? QUICK_FLOAT : QUICK_DOUBLE;
    } else if (type->kind == FERRULE_ENUM && !((FerruleEnum *)type->detail)->scoped &&
               type->target->size <= 8) {
        quick->kind = QUICK_ENUM;
        quick->python = enum_class(type->detail);
        describe_integer(quick, type->target);
    } else if (is_number(type) && type->kind != FERRULE_ENUM && !travels_by_address(type)) {
        quick->kind = type->kind == FERRULE_BOOL ? QUICK_BOOL : QUICK_INTEGER;
        describe_integer(quick, type);
    }
}

static QuickKind result_kind(const FerruleType *type) {
    if (type->kind == FERRULE_RECORD)
        return class_of(type)->layout && class_of(type)->layout->shared ? QUICK_NONE : QUICK_RECORD;
    if (travels_by_address(type)) return is_narrow_string(type) ? QUICK_TEXT : QUICK_NONE;
    /* Its elements may be views, whose owner only the Call knows. */
    if ((type->flags & FERRULE_REFERENCE) && type->target->kind == FERRULE_STANDARD &&
        !has_shape(type->target, FERRULE_TEXT))
        return QUICK_NONE;
    switch (type->kind) {
    case FERRULE_VOID: return QUICK_VOID;
    case FERRULE_BOOL: return QUICK_BOOL;
    case FERRULE_SIGNED: return QUICK_INTEGER;
    case FERRULE_UNSIGNED: return type->size < 8 ? QUICK_INTEGER : QUICK_UNSIGNED;
    case FERRULE_FLOAT: return QUICK_DOUBLE;
    case FERRULE_ENUM: return QUICK_ENUM;
    case FERRULE_STRING: return type->count > 0 ? QUICK_POINTER : QUICK_STRING;
    default: return QUICK_POINTER;
    }
}

/* The one argument whose elements parameter `index` counts, if that is all that it does. */
static int sole_counted(const FerruleSignature *signature, int index) {
    int found = FERRULE_NONE;
    for (int i = 0; i < signature->count; i++) {
        if (signature->parameters[i].length != index) continue;
        if (found != FERRULE_NONE || signature->parameters[i].role != FERRULE_ARGUMENT)
            return FERRULE_NONE;
        found = i;
    }
    return found;
}

/* Of the roles and the lengths, the quick paths know only an array with a count of its own. */
static void describe_role(Quick *quick, const FerruleSignature *signature, int index) {
    const FerruleParameter *parameter = &signature->parameters[index];
    quick->length = parameter->length;
    if (parameter->role == FERRULE_COUNT) {
        quick->kind = quick->kind == QUICK_INTEGER && sole_counted(signature, index) >= 0
                          ? QUICK_COUNT
                          : QUICK_NONE;
    } else if (parameter->role > FERRULE_SELF || parameter->extent > 0) {
        quick->kind = QUICK_NONE;
    } else if (parameter->length != FERRULE_NONE) {
        bool is_array = parameter->type->kind != FERRULE_RECORD &&
                        (quick->kind == QUICK_POINTER || quick->kind == QUICK_STRING);
        if (!is_array || parameter->length < 0 ||
            signature->parameters[parameter->length].role != FERRULE_COUNT)
            quick->kind = QUICK_NONE;
    }
}

static void study(Prepared *self, int index) {
    const FerruleParameter *parameter = &self->signature->parameters[index];
    FerruleRole role = parameter->role;
    if (role == FERRULE_SELF) self->self_index = index;
    if (role == FERRULE_ARGUMENT || role == FERRULE_CAPACITY)
        self->positions[self->arity++] = index;
    self->output_count += is_returned(parameter);
    self->plain &=
        role <= FERRULE_SELF && parameter->length == FERRULE_NONE && parameter->extent <= 0;
    self->transfers |= (parameter->flags & TRANSFERRING) != 0;
    self->keeps |= parameter->keeper >= 0;
    self->pins |= (parameter->flags & (FERRULE_PINNED | FERRULE_BORROWED)) ||
                  parameter->keeper != FERRULE_NONE;
    describe_parameter(&self->quick[index], parameter);
    describe_role(&self->quick[index], self->signature, index);
    if (parameter_extra(self, index)->row_length || parameter_extra(self, index)->conversion)
        self->quick[index].kind = QUICK_NONE;
}

Prepared *prepare_now(FerruleSignature *signature) {
    int count = signature->count;
    Prepared *self = PyMem_RawCalloc(1, sizeof *self + count * (sizeof(Quick) + sizeof(short)));
    if (!self) return (Prepared *)PyErr_NoMemory();
    self->module = (Module *)((uintptr_t)signature->runtime - 1);
    self->signature = signature;
    self->invoke = signature->invoke;
    self->guard = guard_for(self->module, signature->flags);
    self->place = SINCE(2, self->module, signature->place);
    self->live_callbacks = &self->module->live_callbacks;
    self->result =
        frees_integers(signature->result_handle) ? QUICK_NONE : result_kind(signature->result);
    if (self->result == QUICK_RECORD) self->result_class = class_of(signature->result);
    self->self_index = FERRULE_NONE;
    self->positions = (short *)(self->quick + count);
    self->plain = true;
    for (int i = 0; i < count; i++) study(self, i);
    checks_prepare(self);
    self->linked = !is_waiting(self) &&
                   module_can_use(self->module, signature->symbol, signature->invoke) &&
                   module_can_use(self->module, NULL, signature->invoke_direct);
    self->path = path_for(self);
    return signature->runtime = self;
}

int prepared_link(Prepared *self) {
    const FerruleSignature *signature = self->signature;
    if (self->linked) return 0;
    if (module_require(self->module, signature->symbol, signature->invoke, signature->name) < 0 ||
        (is_waiting(self) && wrapper_fetch(self) < 0))
        return -1;
    if (self->refusal) return wrapper_refuse(self);
    return module_require(self->module, NULL, signature->invoke_direct, signature->name);
}
