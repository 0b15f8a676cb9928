/* Where Python calls from, described once as JSON so that a signal handler can log it. */
#include "private.h"

/* Pages cost microseconds. A site can afford a thousand paged blocks, and earns one more with every
 * 256 calls, so each line of a program is watched closely and a long loop stays quick. */
enum { PAGING_COST = 256, FIRST_CREDIT = 1000 * PAGING_COST, BYTES_PER_CREDIT = 32 };

static Table sites;
static Site unknown = {.json = "{}"};

static void put_text(FILE *json, const char *key, const char *text) {
    fprintf(json, "\"%s\":\"", key);
    for (const unsigned char *each = (const unsigned char *)text; each && *each; each++)
        fprintf(json, *each < ' ' || *each == '"' || *each == '\\' ? "\\u%04x" : "%c", *each);
    fputs("\",", json);
}

static const char *sort_of(const FerruleType *type) {
    if (type->kind == FERRULE_SIGNED || type->kind == FERRULE_UNSIGNED) return "integer";
    if (type->kind == FERRULE_FUNCTION) return "callback";
    if (type->kind == FERRULE_POINTER && type->target->kind == FERRULE_RECORD) return "object";
    return is_address(type) ? "pointer" : "other";
}

static void put_type(FILE *json, const FerruleType *type) {
    const FerruleType *target = type->kind == FERRULE_POINTER ? type->target : NULL;
    const FerruleType *inner = type;
    while (inner->kind == FERRULE_POINTER) inner = inner->target;
    const FerruleClass *record = inner->kind == FERRULE_RECORD ? class_of(inner)->description : NULL;
    put_text(json, "target", record ? record->key : inner->kind == FERRULE_STRING ? "char" : inner->name);
    const FerruleHandle *handle = record ? record->handle : NULL;
    if (handle && handle->count)
        put_text(json, "destroy", handle->steps[handle->count - 1]->prototype);
    Py_ssize_t size = target && target->kind == FERRULE_RECORD ? class_of(target)->item.size
                      : target && target->size                 ? (Py_ssize_t)target->size
                                                               : 1;
    fprintf(json, "\"item_size\":%zd,\"sort\":\"%s\"", size, sort_of(type));
}

static void put_signature(FILE *json, const Prepared *prepared) {
    const FerruleSignature *signature = prepared->signature;
    put_text(json, "name", signature->name);
    put_text(json, "prototype", signature->prototype);
    fprintf(json, "\"is_cpp\":%s,\"result\":{", prepared->module->description->guard ? "true" : "false");
    put_type(json, signature->result);
    fputs("},\"parameters\":[", json);
    for (int i = 0; i < signature->count; i++) {
        const FerruleParameter *parameter = &signature->parameters[i];
        fputs(i ? ",{" : "{", json);
        put_text(json, "name", parameter->name);
        if (parameter->role == FERRULE_SELF) fputs("\"is_self\":true,", json);
        put_type(json, parameter->type);
        fputs("}", json);
    }
    fputs("],", json);
}

static char *describe(const Site *site, const Prepared *prepared, const Class *record, int line) {
    char *text = NULL;
    size_t size;
    FILE *json = open_memstream(&text, &size);
    if (!json) return NULL;
    fputs("{", json);
    PyObject *name = site->code ? PyObject_GetAttrString(site->code, "co_filename") : NULL;
    PyObject *file = name ? PyUnicode_EncodeFSDefault(name) : NULL;
    if (file) put_text(json, "file", PyBytes_AS_STRING(file));
    Py_XDECREF(file);
    Py_XDECREF(name);
    if (prepared) put_signature(json, prepared);
    else if (record) put_text(json, "name", record->description->qualname);
    fprintf(json, "\"line\":%d,\"frees\":%s}", line, site->frees ? "true" : "false");
    fclose(json);
    return text;
}

static NEVER_INLINE Site *site_new(Site wanted, const void *key, const Prepared *prepared,
                                   const Class *record, PyFrameObject *frame) {
    PyObject *interrupted = error_take();
    Site *site = PyMem_RawMalloc(sizeof *site);
    if (site) {
        *site = wanted;
        site->json = describe(site, prepared, record, frame ? PyFrame_GetLineNumber(frame) : 0);
        site->next = table_get(&sites, key);
    }
    if (site && site->json && table_set(&sites, key, site) == 0) Py_XINCREF(site->code);
    else site = &unknown;
    PyErr_Clear();
    error_give(interrupted);
    return site;
}

Site *site_here(const Prepared *prepared, const Class *record, bool frees) {
    PyFrameObject *frame = PyEval_GetFrame();
    PyObject *code = frame ? (PyObject *)PyFrame_GetCode(frame) : NULL;
    Py_XDECREF(code); /* the frame holds it */
    int instruction = frame ? PyFrame_GetLasti(frame) : 0;
    const void *callee = prepared ? (const void *)prepared : record;
    const void *key = (void *)(((uintptr_t)code ^ (uintptr_t)callee << 16) + instruction * 2 + 1);
    Site *site = table_get(&sites, key);
    while (site && !(site->code == code && site->instruction == instruction &&
                     site->callee == callee && site->frees == frees))
        site = site->next;
    if (!site)
        site = site_new((Site){code, instruction, callee, NULL, FIRST_CREDIT, frees, NULL}, key,
                        prepared, record, frame);
    site->credit++;
    return site;
}

bool site_spend(Site *site, size_t bytes) {
    if (site->credit <= 0) return false;
    site->credit -= PAGING_COST + bytes / BYTES_PER_CREDIT;
    return true;
}
