#include <ferrule/tables.h>

FERRULE_EXTERN void ferrule_guard(void);
FERRULE_EXTERN const FerruleDatum ferrule_layout_Tile;
FERRULE_EXTERN const FerruleDatum ferrule_copying_Tile;
FERRULE_EXTERN const FerruleDatum ferrule_offset_Tile_corner_f0ed14db7e;
FERRULE_EXTERN const FerruleDatum ferrule_casts_Tile_geo_Square_d6a12b88e3;
FERRULE_INVOKE(ferrule_call_Tile_Tile_9f02cc023b);
FERRULE_EXTERN const FerruleDatum ferrule_standard_std_string_022e03b274;
FERRULE_INVOKE(ferrule_call_geo_operator_06045599a3);

FERRULE_EXTERN FerruleClass ferrule_class_geo_Square_d5e43a4e53;
FERRULE_EXTERN FerruleClass ferrule_class_Tile;
FERRULE_EXTERN FerruleClass ferrule_class_geo_Point_7ffe10644d;
FERRULE_EXTERN FerruleClass ferrule_class_geo_Tagged_2f3c5e2fdb;
FERRULE_EXTERN FerruleClass ferrule_class_geo_Shape_cdf4739332;
FERRULE_EXTERN FerruleClass ferrule_class_std_basic_ostream_char_72f31dd998;
FERRULE_EXTERN FerruleClass ferrule_class_struct_ledger_4d18398a55;
FERRULE_EXTERN FerruleClass ferrule_class_struct_outcome_3b56440fec;
FERRULE_EXTERN FerruleFunction ferrule_constructors_Tile;
FERRULE_EXTERN FerruleFunction ferrule_function_geo_Point___str___f346edd0a3;
FERRULE_EXTERN FerruleSignature ferrule_signature_Tile_Tile_9f02cc023b;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_operator_06045599a3;

static FerruleType type0 = {.kind = FERRULE_RECORD, .name = "geo.Point", .detail = (void *)&ferrule_class_geo_Point_7ffe10644d};
static FerruleType type1 = {.kind = FERRULE_RECORD, .name = "Tile", .detail = (void *)&ferrule_class_Tile};
static FerruleType type2 = {.kind = FERRULE_SIGNED, .flags = FERRULE_CHAR, .name = "char", .size = 1};
static FerruleType type3 = {.kind = FERRULE_STANDARD, .name = "std::string", .detail = (void *)&ferrule_standard_std_string_022e03b274, .count = 1, .arguments = (const FerruleType *const[]){
    &type2,
}};
static FerruleType type4 = {.kind = FERRULE_POINTER, .flags = FERRULE_CONST | FERRULE_REFERENCE, .name = "const Point &", .size = sizeof(void *), .target = &type0};

FERRULE_HIDDEN FerruleClass ferrule_class_geo_Square_d5e43a4e53 = {.qualname = "geo.Square", .key = "geo::Square", .doc = "Square()\n--\n\n", .flags = FERRULE_IMPORTED};
static const FerruleField fields_of_ferrule_class_Tile[1] = {
    {.name = "corner", .type = &type0, .offset = (const void *)&ferrule_offset_Tile_corner_f0ed14db7e},
};
FERRULE_HIDDEN FerruleClass ferrule_class_Tile = {.qualname = "Tile", .key = "Tile", .doc = "Tile()\n--\n\nTile()", .layout = (const void *)&ferrule_layout_Tile, .copying = (const void *)&ferrule_copying_Tile, .base_count = 1, .bases = (const FerruleBase[]){
    {&ferrule_class_geo_Square_d5e43a4e53, (const void *)&ferrule_casts_Tile_geo_Square_d6a12b88e3},
}, .field_count = 1, .fields = fields_of_ferrule_class_Tile, .constructors = &ferrule_constructors_Tile};
FERRULE_HIDDEN FerruleClass ferrule_class_geo_Point_7ffe10644d = {.qualname = "geo.Point", .key = "geo::Point", .doc = "Point()\n--\n\n", .flags = FERRULE_IMPORTED};
FERRULE_HIDDEN FerruleClass ferrule_class_geo_Tagged_2f3c5e2fdb = {.qualname = "geo.Tagged", .key = "geo::Tagged", .doc = "Tagged()\n--\n\n", .flags = FERRULE_IMPORTED};
FERRULE_HIDDEN FerruleClass ferrule_class_geo_Shape_cdf4739332 = {.qualname = "geo.Shape", .key = "geo::Shape", .doc = "Shape()\n--\n\n", .flags = FERRULE_IMPORTED};
FERRULE_HIDDEN FerruleClass ferrule_class_std_basic_ostream_char_72f31dd998 = {.qualname = "std.basic_ostream_char", .key = "std::basic_ostream<char>", .doc = "basic_ostream_char()\n--\n\n@brief  Template class basic_ostream.\n@ingroup io\n\n@tparam _CharT  Type of character stream.\n@tparam _Traits  Traits for character type, defaults to\n                 char_traits<_CharT>.\n\nThis is the base class for all output streams.  It provides text\nformatting of all builtin types, and communicates with any class\nderived from basic_streambuf to do the actual output.", .flags = FERRULE_IMPORTED};
FERRULE_HIDDEN FerruleClass ferrule_class_struct_ledger_4d18398a55 = {.qualname = "ledger", .key = "struct ledger", .doc = "ledger()\n--\n\n", .flags = FERRULE_IMPORTED};
FERRULE_HIDDEN FerruleClass ferrule_class_struct_outcome_3b56440fec = {.qualname = "outcome", .key = "struct outcome", .doc = "outcome()\n--\n\n", .flags = FERRULE_IMPORTED};
static FerruleNamespace ferrule_namespace_geo = {.qualname = "geo"};
static FerruleNamespace ferrule_namespace_std = {.qualname = "std"};
FERRULE_HIDDEN FerruleSignature ferrule_signature_Tile_Tile_9f02cc023b = {.name = "Tile", .prototype = "Tile()", .invoke = ferrule_call_Tile_Tile_9f02cc023b, .flags = FERRULE_MAY_THROW, .result = &type1, .result_length = FERRULE_NONE};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_operator_06045599a3 = {.name = "geo.Point.__str__", .prototype = "::std::string operator<<(const Point &point)", .invoke = ferrule_call_geo_operator_06045599a3, .flags = FERRULE_MAY_THROW, .count = 1, .required = 1, .result = &type3, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "self", .type = &type4, .role = FERRULE_SELF, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_METHOD_STUB(ferrule_function_geo_Point___str___f346edd0a3)
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_Point___str___f346edd0a3 = {.name = "__str__", .doc = "__str__($self, /)\n--\n\n::std::string operator<<(const Point &point)", .stub = ferrule_function_geo_Point___str___f346edd0a3_stub, .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_operator_06045599a3,
}};
FERRULE_HIDDEN FerruleFunction ferrule_constructors_Tile = {.name = "__init__", .doc = "__init__($module, /)\n--\n\nTile()", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_Tile_Tile_9f02cc023b,
}};

static FerruleModule module = {.abi_version = FERRULE_ABI_VERSION, .name = "tiles", .doc = "Bindings for tiles, generated by Ferrule.", .guard = (FerruleGuard)ferrule_guard, .namespaces = (FerruleNamespace *const[]){
    &ferrule_namespace_geo,
    &ferrule_namespace_std,
    0,
}, .classes = (FerruleClass *const[]){
    &ferrule_class_geo_Square_d5e43a4e53,
    &ferrule_class_Tile,
    &ferrule_class_geo_Point_7ffe10644d,
    &ferrule_class_geo_Tagged_2f3c5e2fdb,
    &ferrule_class_geo_Shape_cdf4739332,
    &ferrule_class_std_basic_ostream_char_72f31dd998,
    &ferrule_class_struct_ledger_4d18398a55,
    &ferrule_class_struct_outcome_3b56440fec,
    0,
}, .enums = (FerruleEnum *const[]){
    0,
}, .signatures = (FerruleSignature *const[]){
    &ferrule_signature_Tile_Tile_9f02cc023b,
    &ferrule_signature_geo_operator_06045599a3,
    0,
}, .parents = (const char *const[]){
    "ledger",
    "shapes",
    0,
}, .attribute_count = 11, .attributes = (const FerruleAttribute[]){
    {0, "Tile", FERRULE_IS_CLASS, 0, &ferrule_class_Tile},
    {0, "geo", FERRULE_IS_NAMESPACE, 0, &ferrule_namespace_geo},
    {0, "std", FERRULE_IS_NAMESPACE, 0, &ferrule_namespace_std},
    {0, "ledger", FERRULE_IS_CLASS, 0, &ferrule_class_struct_ledger_4d18398a55},
    {0, "outcome", FERRULE_IS_CLASS, 0, &ferrule_class_struct_outcome_3b56440fec},
    {&ferrule_namespace_geo, "Square", FERRULE_IS_CLASS, 0, &ferrule_class_geo_Square_d5e43a4e53},
    {&ferrule_namespace_geo, "Point", FERRULE_IS_CLASS, 0, &ferrule_class_geo_Point_7ffe10644d},
    {&ferrule_namespace_geo, "Tagged", FERRULE_IS_CLASS, 0, &ferrule_class_geo_Tagged_2f3c5e2fdb},
    {&ferrule_namespace_geo, "Shape", FERRULE_IS_CLASS, 0, &ferrule_class_geo_Shape_cdf4739332},
    {&ferrule_namespace_std, "basic_ostream_char", FERRULE_IS_CLASS, 0, &ferrule_class_std_basic_ostream_char_72f31dd998},
    {&ferrule_class_geo_Point_7ffe10644d, "__str__", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_Point___str___f346edd0a3},
}};
FERRULE_MODULE(tiles, module)
