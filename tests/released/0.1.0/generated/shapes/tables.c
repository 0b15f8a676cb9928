#include <ferrule/tables.h>

FERRULE_EXTERN void ferrule_guard(void);
FERRULE_EXTERN const FerruleDatum ferrule_layout_geo_Shape_cdf4739332;
FERRULE_EXTERN const FerruleDatum ferrule_copying_geo_Shape_cdf4739332;
FERRULE_EXTERN const FerruleDatum ferrule_standard_std_basic_string_char_8df7db2d34;
FERRULE_EXTERN const FerruleSubclass ferrule_subclass_geo_Shape_cdf4739332;
FERRULE_EXTERN const FerruleDatum ferrule_layout_geo_Tagged_2f3c5e2fdb;
FERRULE_EXTERN const FerruleDatum ferrule_copying_geo_Tagged_2f3c5e2fdb;
FERRULE_EXTERN const FerruleDatum ferrule_offset_geo_Tagged_tag_5f1b719cbf;
FERRULE_EXTERN const FerruleDatum ferrule_layout_geo_Square_d5e43a4e53;
FERRULE_EXTERN const FerruleDatum ferrule_copying_geo_Square_d5e43a4e53;
FERRULE_EXTERN const FerruleDatum ferrule_offset_geo_Square_side_70c1d8c823;
FERRULE_EXTERN const FerruleDatum ferrule_casts_geo_Square_geo_Tagged_4ac16939c0;
FERRULE_EXTERN const FerruleDatum ferrule_casts_geo_Square_geo_Shape_10de97cdeb;
FERRULE_EXTERN const FerruleDatum ferrule_layout_geo_Drawing_744fd44baa;
FERRULE_EXTERN const FerruleDatum ferrule_copying_geo_Drawing_744fd44baa;
FERRULE_EXTERN const FerruleDatum ferrule_standard_std_vector_int_8f660db4bd;
FERRULE_EXTERN const FerruleDatum ferrule_offset_geo_Drawing_layers_240b2144de;
FERRULE_EXTERN const FerruleDatum ferrule_layout_geo_Point_7ffe10644d;
FERRULE_EXTERN const FerruleDatum ferrule_copying_geo_Point_7ffe10644d;
FERRULE_EXTERN const FerruleDatum ferrule_offset_geo_Point_x_c5476c743b;
FERRULE_EXTERN const FerruleDatum ferrule_offset_geo_Point_y_46f599cddf;
FERRULE_EXTERN const FerruleDatum ferrule_layout_geo_Line_92b2a6e1fe;
FERRULE_EXTERN const FerruleDatum ferrule_copying_geo_Line_92b2a6e1fe;
FERRULE_EXTERN const FerruleDatum ferrule_offset_geo_Line_ends_6d6302fa7d;
FERRULE_EXTERN const FerruleDatum ferrule_cursor_geo_Line_geo_Point_7cdd8ce9bc;
FERRULE_EXTERN const FerruleDatum ferrule_layout_geo_Metres_42da8ff6fc;
FERRULE_EXTERN const FerruleDatum ferrule_copying_geo_Metres_42da8ff6fc;
FERRULE_EXTERN const FerruleDatum ferrule_offset_geo_Metres_value_f71a93c150;
FERRULE_EXTERN const FerruleDatum ferrule_layout_geo_Box_int_b4f998f92c;
FERRULE_EXTERN const FerruleDatum ferrule_copying_geo_Box_int_b4f998f92c;
FERRULE_EXTERN const FerruleDatum ferrule_offset_geo_Box_int_value_4a8ae1cb1f;
FERRULE_EXTERN const FerruleDatum ferrule_layout_std_basic_ostream_char_72f31dd998;
FERRULE_EXTERN const FerruleDatum ferrule_copying_std_basic_ostream_char_72f31dd998;
FERRULE_INVOKE(ferrule_call_geo_Shape_Shape_3fea52fa46);
FERRULE_INVOKE(ferrule_call_geo_Shape_Shape_a02dc4d524);
FERRULE_INVOKE(ferrule_call_geo_Shape_area_75d174fa39);
FERRULE_INVOKE(ferrule_call_geo_Shape_name_f69f96555c);
FERRULE_INVOKE(ferrule_call_geo_Shape_name_0fd7e24ced);
FERRULE_INVOKE(ferrule_call_geo_Square_Square_b34fe48188);
FERRULE_INVOKE(ferrule_call_geo_Square_area_3ab8f85e1f);
FERRULE_INVOKE(ferrule_call_geo_Square_unit_a55fd0f769);
FERRULE_EXTERN const FerruleDatum ferrule_standard_std_shared_ptr_geo_Shape_efefd0026a;
FERRULE_INVOKE(ferrule_call_geo_Drawing_add_6157c143f2);
FERRULE_INVOKE(ferrule_call_geo_Drawing_operator_cca9935e1b);
FERRULE_INVOKE(ferrule_call_geo_Drawing_operator_c96286219a);
FERRULE_INVOKE(ferrule_call_std_function_double_765ae7a226);
FERRULE_EXTERN const FerruleDatum ferrule_standard_std_function_double_765ae7a226;
FERRULE_EXTERN const FerruleDatum ferrule_standard_std_vector_double_7ac397a9a1;
FERRULE_INVOKE(ferrule_call_geo_Drawing_measure_15fa33e632);
FERRULE_INVOKE(ferrule_call_geo_Point_operator_a4a36a41d0);
FERRULE_INVOKE(ferrule_call_geo_Point_operator_9da0f622b6);
FERRULE_INVOKE(ferrule_call_geo_Point_operator_5805da1970);
FERRULE_INVOKE(ferrule_call_geo_Point_operator_9f132069b9);
FERRULE_INVOKE(ferrule_call_geo_Point_hash_74272797d2);
FERRULE_INVOKE(ferrule_call_geo_Line_begin_c75f9cceac);
FERRULE_INVOKE(ferrule_call_geo_Line_end_2fb78fb184);
FERRULE_INVOKE(ferrule_call_geo_Metres_Metres_b62c85c9c1);
FERRULE_INVOKE(ferrule_call_geo_Box_int_twice_ad78729937);
FERRULE_INVOKE(ferrule_call_geo_operator_d02eb9f7b8);
FERRULE_INVOKE(ferrule_call_geo_tag_of_38ea5e65e1);
FERRULE_INVOKE(ferrule_call_geo_describe_528afdce6d);
FERRULE_EXTERN const FerruleDatum ferrule_standard_std_unique_ptr_geo_Shape_f6c04afe73;
FERRULE_INVOKE(ferrule_call_geo_make_square_b4ea5ed118);
FERRULE_INVOKE(ferrule_call_geo_use_up_5773e9ebf1);
FERRULE_INVOKE(ferrule_call_geo_operator_3d72c9a82e);
FERRULE_EXTERN const FerruleDatum ferrule_standard_std_string_022e03b274;
FERRULE_INVOKE(ferrule_call_geo_operator_06045599a3);
FERRULE_INVOKE(ferrule_call_geo_in_centimetres_66b2e120b3);
FERRULE_INVOKE(ferrule_call_geo_kind_b8b48b069a);
FERRULE_INVOKE(ferrule_call_geo_kind_c235866c90);
FERRULE_INVOKE(ferrule_call_geo_kind_a130872c42);
FERRULE_INVOKE(ferrule_call_geo_digits_f6320ef239);
FERRULE_INVOKE(ferrule_call_geo_check_4b7eb37db7);
FERRULE_EXTERN const FerruleDatum ferrule_standard_std_set_int_bf5c1d8611;
FERRULE_EXTERN const FerruleDatum ferrule_standard_std_map_std_basic_string_char_std_set_int_e0bd83cacc;
FERRULE_INVOKE(ferrule_call_geo_same_index_dc707773bf);
FERRULE_EXTERN const FerruleDatum ferrule_standard_std_monostate_4c6cd6be35;
FERRULE_EXTERN const FerruleDatum ferrule_standard__variant_std_monostate_int_std_basic_string_char_ecfa5e82a5;
FERRULE_INVOKE(ferrule_call_geo_same_choice_f489404c6a);
FERRULE_EXTERN const FerruleDatum ferrule_standard_std_optional_int_e12328c014;
FERRULE_EXTERN const FerruleDatum ferrule_standard_std_array_double_2_81b6fb1bdb;
FERRULE_EXTERN const FerruleDatum ferrule_standard_std_complex_double_571a6cdcc0;
FERRULE_EXTERN const FerruleDatum ferrule_standard_tional_int_std_array_double_2_std_complex_double_981d123ab7;
FERRULE_INVOKE(ferrule_call_geo_same_parts_9d07d61160);
FERRULE_EXTERN const FerruleDatum ferrule_standard_std_basic_string_char16_t_f4203c07f5;
FERRULE_INVOKE(ferrule_call_geo_same_utf16_744a2f2b73);
FERRULE_EXTERN const FerruleDatum ferrule_standard_std_basic_string_view_char_800abdfcff;
FERRULE_INVOKE(ferrule_call_geo_tail_3359ce12c1);
FERRULE_EXTERN const FerruleDatum ferrule_standard_std_filesystem_path_eac0a85356;
FERRULE_INVOKE(ferrule_call_geo_folder_dfb746871d);
FERRULE_EXTERN const FerruleDatum ferrule_standard_std_chrono_duration_long_std_ratio_1_1000_6559e2c9e9;
FERRULE_INVOKE(ferrule_call_geo_doubled_0e210bc9af);
FERRULE_INVOKE(ferrule_call_geo_append_72ac7fdb9d);
FERRULE_INVOKE(ferrule_call_std_function_int_864f0d705f);
FERRULE_EXTERN const FerruleDatum ferrule_standard_std_function_int_864f0d705f;
FERRULE_INVOKE(ferrule_call_geo_adder_9a54dcb900);
FERRULE_INVOKE(ferrule_call_geo_bill_edac7f4598);
FERRULE_EXTERN void *ferrule_address_geo_shapes_alive_c7457ae93f(void);

FERRULE_EXTERN FerruleClass ferrule_class_geo_Shape_cdf4739332;
FERRULE_EXTERN FerruleClass ferrule_class_geo_Tagged_2f3c5e2fdb;
FERRULE_EXTERN FerruleClass ferrule_class_geo_Square_d5e43a4e53;
FERRULE_EXTERN FerruleClass ferrule_class_geo_Drawing_744fd44baa;
FERRULE_EXTERN FerruleClass ferrule_class_geo_Point_7ffe10644d;
FERRULE_EXTERN FerruleClass ferrule_class_geo_Line_92b2a6e1fe;
FERRULE_EXTERN FerruleClass ferrule_class_geo_Metres_42da8ff6fc;
FERRULE_EXTERN FerruleClass ferrule_class_entry;
FERRULE_EXTERN FerruleClass ferrule_class_ledger;
FERRULE_EXTERN FerruleClass ferrule_class_geo_Box_int_b4f998f92c;
FERRULE_EXTERN FerruleClass ferrule_class_std_basic_ostream_char_72f31dd998;
FERRULE_EXTERN FerruleClass ferrule_class_struct_ledger_4d18398a55;
FERRULE_EXTERN FerruleClass ferrule_class_struct_outcome_3b56440fec;
FERRULE_EXTERN FerruleEnum ferrule_enum_geo_Edge_b1566021b6;
FERRULE_EXTERN FerruleEnum ferrule_enum_side;
FERRULE_EXTERN FerruleCallbackType ferrule_callback_std_function_double_765ae7a226;
FERRULE_EXTERN FerruleCallbackType ferrule_callback_std_function_int_864f0d705f;
FERRULE_EXTERN FerruleFunction ferrule_constructors_geo_Shape_cdf4739332;
FERRULE_EXTERN FerruleFunction ferrule_constructors_geo_Square_d5e43a4e53;
FERRULE_EXTERN FerruleFunction ferrule_constructors_geo_Metres_42da8ff6fc;
FERRULE_EXTERN FerruleFunction ferrule_function_geo_Shape_area_ad11473727;
FERRULE_EXTERN FerruleFunction ferrule_function_geo_Shape_name_d528213bb7;
FERRULE_EXTERN FerruleFunction ferrule_function_geo_Square_area_d7a662a851;
FERRULE_EXTERN FerruleFunction ferrule_function_geo_Drawing_add_e2e58125e5;
FERRULE_EXTERN FerruleFunction ferrule_function_geo_Drawing___getitem___69881a03fe;
FERRULE_EXTERN FerruleFunction ferrule_function_geo_Drawing___setitem___c7869e3ba4;
FERRULE_EXTERN FerruleFunction ferrule_function_geo_Drawing_measure_ab4fc66ddf;
FERRULE_EXTERN FerruleFunction ferrule_function_geo_Point___add___c7f58d9f9b;
FERRULE_EXTERN FerruleFunction ferrule_function_geo_Point___imul___2edeaa0137;
FERRULE_EXTERN FerruleFunction ferrule_function_geo_Point___eq___3e89c83415;
FERRULE_EXTERN FerruleFunction ferrule_function_geo_Point___ne___cbfd80b99d;
FERRULE_EXTERN FerruleFunction ferrule_function_geo_Point___hash___71c8a9a817;
FERRULE_EXTERN FerruleFunction ferrule_function_geo_Point___rmul___e8b9fa5ada;
FERRULE_EXTERN FerruleFunction ferrule_function_geo_Point___str___f346edd0a3;
FERRULE_EXTERN FerruleFunction ferrule_function_geo_Line_begin_001ad2ee57;
FERRULE_EXTERN FerruleFunction ferrule_function_geo_Line_end_d8b980acd7;
FERRULE_EXTERN FerruleFunction ferrule_function_geo_IntBox_twice_0aa8d4c27f;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_Shape_overrides_geo_Shape_area_7f0abff7f3;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_Shape_overrides_geo_Shape_name_138785ceb7;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_Shape_Shape_3f69913fc8;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_Shape_Shape_bee7a8f689;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_Shape_area_75d174fa39;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_Shape_name_f69f96555c;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_Square_Square_b34fe48188;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_Square_area_3ab8f85e1f;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_Square_unit_a55fd0f769;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_Drawing_add_6157c143f2;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_Drawing_operator_cca9935e1b;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_Drawing_operator_c96286219a;
FERRULE_EXTERN FerruleSignature ferrule_signature_std_function_double_765ae7a226;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_Drawing_measure_15fa33e632;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_Point_operator_a4a36a41d0;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_Point_operator_9da0f622b6;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_Point_operator_5805da1970;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_Point_operator_9f132069b9;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_Point_hash_74272797d2;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_Line_begin_c75f9cceac;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_Line_end_2fb78fb184;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_Metres_Metres_b62c85c9c1;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_Box_int_twice_ad78729937;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_operator_d02eb9f7b8;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_tag_of_38ea5e65e1;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_describe_528afdce6d;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_make_square_b4ea5ed118;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_use_up_5773e9ebf1;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_operator_3d72c9a82e;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_operator_06045599a3;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_in_centimetres_66b2e120b3;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_kind_b8b48b069a;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_kind_c235866c90;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_kind_a130872c42;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_digits_f6320ef239;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_check_4b7eb37db7;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_same_index_dc707773bf;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_same_choice_f489404c6a;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_same_parts_9d07d61160;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_same_utf16_744a2f2b73;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_tail_3359ce12c1;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_folder_dfb746871d;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_doubled_0e210bc9af;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_append_72ac7fdb9d;
FERRULE_EXTERN FerruleSignature ferrule_signature_std_function_int_864f0d705f;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_adder_9a54dcb900;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_bill_edac7f4598;

static FerruleType type0 = {.kind = FERRULE_SIGNED, .name = "int", .size = 4};
static FerruleType type1 = {.kind = FERRULE_FLOAT, .name = "double", .size = 8};
static FerruleType type2 = {.kind = FERRULE_STANDARD, .name = "std::vector<int>", .detail = (void *)&ferrule_standard_std_vector_int_8f660db4bd, .count = 1, .arguments = (const FerruleType *const[]){
    &type0,
}};
static FerruleType type3 = {.kind = FERRULE_RECORD, .name = "geo.Point", .detail = (void *)&ferrule_class_geo_Point_7ffe10644d};
static FerruleType type4 = {.kind = FERRULE_ARRAY, .name = "Point [2]", .target = &type3, .count = 2};
static FerruleType type5 = {.kind = FERRULE_POINTER, .flags = FERRULE_REFERENCE, .name = "Point &", .size = sizeof(void *), .target = &type3};
static FerruleType type6 = {.kind = FERRULE_SIGNED, .flags = FERRULE_CHAR, .name = "char", .size = 1};
static FerruleType type7 = {.kind = FERRULE_STANDARD, .name = "std::string", .detail = (void *)&ferrule_standard_std_basic_string_char_8df7db2d34, .count = 1, .arguments = (const FerruleType *const[]){
    &type6,
}};
static FerruleType type8 = {.kind = FERRULE_RECORD, .name = "geo.Shape", .detail = (void *)&ferrule_class_geo_Shape_cdf4739332};
static FerruleType type9 = {.kind = FERRULE_POINTER, .flags = FERRULE_CONST | FERRULE_REFERENCE, .name = "const Shape &", .size = sizeof(void *), .target = &type8};
static FerruleType type10 = {.kind = FERRULE_RECORD, .name = "geo.Square", .detail = (void *)&ferrule_class_geo_Square_d5e43a4e53};
static FerruleType type11 = {.kind = FERRULE_POINTER, .flags = FERRULE_CONST | FERRULE_REFERENCE, .name = "const Square &", .size = sizeof(void *), .target = &type10};
static FerruleType type12 = {.kind = FERRULE_VOID, .name = "void"};
static FerruleType type13 = {.kind = FERRULE_RECORD, .name = "geo.Drawing", .detail = (void *)&ferrule_class_geo_Drawing_744fd44baa};
static FerruleType type14 = {.kind = FERRULE_POINTER, .flags = FERRULE_REFERENCE, .name = "Drawing &", .size = sizeof(void *), .target = &type13};
static FerruleType type15 = {.kind = FERRULE_STANDARD, .name = "std::shared_ptr<geo.Shape>", .detail = (void *)&ferrule_standard_std_shared_ptr_geo_Shape_efefd0026a, .count = 1, .arguments = (const FerruleType *const[]){
    &type8,
}};
static FerruleType type16 = {.kind = FERRULE_POINTER, .flags = FERRULE_REFERENCE, .name = "Shape &", .size = sizeof(void *), .target = &type8};
static FerruleType type17 = {.kind = FERRULE_STANDARD, .name = "std::vector<double>", .detail = (void *)&ferrule_standard_std_vector_double_7ac397a9a1, .count = 1, .arguments = (const FerruleType *const[]){
    &type1,
}};
static FerruleType type18 = {.kind = FERRULE_POINTER, .flags = FERRULE_CONST | FERRULE_REFERENCE, .name = "const Drawing &", .size = sizeof(void *), .target = &type13};
static FerruleType type19 = {.kind = FERRULE_FUNCTION, .name = "double (const Shape &)", .size = sizeof(void *), .detail = (void *)&ferrule_callback_std_function_double_765ae7a226};
static FerruleType type20 = {.kind = FERRULE_STANDARD, .name = "std::function<double (const Shape &)>", .detail = (void *)&ferrule_standard_std_function_double_765ae7a226, .count = 1, .arguments = (const FerruleType *const[]){
    &type19,
}};
static FerruleType type21 = {.kind = FERRULE_POINTER, .flags = FERRULE_CONST | FERRULE_REFERENCE, .name = "const Point &", .size = sizeof(void *), .target = &type3};
static FerruleType type22 = {.kind = FERRULE_BOOL, .name = "bool", .size = 1};
static FerruleType type23 = {.kind = FERRULE_UNSIGNED, .name = "unsigned long", .size = 8};
static FerruleType type24 = {.kind = FERRULE_POINTER, .name = "Point *", .size = sizeof(void *), .target = &type3};
static FerruleType type25 = {.kind = FERRULE_RECORD, .name = "geo.Line", .detail = (void *)&ferrule_class_geo_Line_92b2a6e1fe};
static FerruleType type26 = {.kind = FERRULE_POINTER, .flags = FERRULE_REFERENCE, .name = "Line &", .size = sizeof(void *), .target = &type25};
static FerruleType type27 = {.kind = FERRULE_RECORD, .name = "geo.Metres", .detail = (void *)&ferrule_class_geo_Metres_42da8ff6fc};
static FerruleType type28 = {.kind = FERRULE_RECORD, .name = "geo.IntBox", .detail = (void *)&ferrule_class_geo_Box_int_b4f998f92c};
static FerruleType type29 = {.kind = FERRULE_POINTER, .flags = FERRULE_CONST | FERRULE_REFERENCE, .name = "const Box<int> &", .size = sizeof(void *), .target = &type28};
static FerruleType type30 = {.kind = FERRULE_ENUM, .name = "geo.Edge", .size = 4, .target = &type0, .detail = (void *)&ferrule_enum_geo_Edge_b1566021b6};
static FerruleType type31 = {.kind = FERRULE_RECORD, .name = "geo.Tagged", .detail = (void *)&ferrule_class_geo_Tagged_2f3c5e2fdb};
static FerruleType type32 = {.kind = FERRULE_POINTER, .flags = FERRULE_CONST | FERRULE_REFERENCE, .name = "const Tagged &", .size = sizeof(void *), .target = &type31};
static FerruleType type33 = {.kind = FERRULE_STANDARD, .name = "std::unique_ptr<geo.Shape>", .detail = (void *)&ferrule_standard_std_unique_ptr_geo_Shape_f6c04afe73, .count = 1, .arguments = (const FerruleType *const[]){
    &type8,
}};
static FerruleType type34 = {.kind = FERRULE_STANDARD, .name = "std::string", .detail = (void *)&ferrule_standard_std_string_022e03b274, .count = 1, .arguments = (const FerruleType *const[]){
    &type6,
}};
static FerruleType type35 = {.kind = FERRULE_STRING, .name = "const char *", .size = sizeof(void *)};
static FerruleType type36 = {.kind = FERRULE_POINTER, .flags = FERRULE_CONST | FERRULE_REFERENCE, .name = "const std::string &", .size = sizeof(void *), .target = &type7};
static FerruleType type37 = {.kind = FERRULE_STANDARD, .name = "std::set<int>", .detail = (void *)&ferrule_standard_std_set_int_bf5c1d8611, .count = 1, .arguments = (const FerruleType *const[]){
    &type0,
}};
static FerruleType type38 = {.kind = FERRULE_STANDARD, .name = "std::map<std::string, std::set<int>>", .detail = (void *)&ferrule_standard_std_map_std_basic_string_char_std_set_int_e0bd83cacc, .count = 2, .arguments = (const FerruleType *const[]){
    &type7,
    &type37,
}};
static FerruleType type39 = {.kind = FERRULE_POINTER, .flags = FERRULE_CONST | FERRULE_REFERENCE, .name = "const geo::Index &", .size = sizeof(void *), .target = &type38};
static FerruleType type40 = {.kind = FERRULE_STANDARD, .name = "std::monostate", .detail = (void *)&ferrule_standard_std_monostate_4c6cd6be35};
static FerruleType type41 = {.kind = FERRULE_STANDARD, .name = "std::variant<std::monostate, int, std::string>", .detail = (void *)&ferrule_standard__variant_std_monostate_int_std_basic_string_char_ecfa5e82a5, .count = 3, .arguments = (const FerruleType *const[]){
    &type40,
    &type0,
    &type7,
}};
static FerruleType type42 = {.kind = FERRULE_STANDARD, .name = "std::optional<int>", .detail = (void *)&ferrule_standard_std_optional_int_e12328c014, .count = 1, .arguments = (const FerruleType *const[]){
    &type0,
}};
static FerruleType type43 = {.kind = FERRULE_STANDARD, .name = "std::array<double>", .detail = (void *)&ferrule_standard_std_array_double_2_81b6fb1bdb, .count = 1, .arguments = (const FerruleType *const[]){
    &type1,
}};
static FerruleType type44 = {.kind = FERRULE_STANDARD, .name = "std::complex<double>", .detail = (void *)&ferrule_standard_std_complex_double_571a6cdcc0, .count = 1, .arguments = (const FerruleType *const[]){
    &type1,
}};
static FerruleType type45 = {.kind = FERRULE_STANDARD, .name = "std::tuple<std::optional<int>, std::array<double>, std::complex<double>>", .detail = (void *)&ferrule_standard_tional_int_std_array_double_2_std_complex_double_981d123ab7, .count = 3, .arguments = (const FerruleType *const[]){
    &type42,
    &type43,
    &type44,
}};
static FerruleType type46 = {.kind = FERRULE_UNSIGNED, .name = "char16_t", .size = 2};
static FerruleType type47 = {.kind = FERRULE_STANDARD, .name = "std::basic_string<char16_t>", .detail = (void *)&ferrule_standard_std_basic_string_char16_t_f4203c07f5, .count = 1, .arguments = (const FerruleType *const[]){
    &type46,
}};
static FerruleType type48 = {.kind = FERRULE_STANDARD, .name = "std::string_view", .detail = (void *)&ferrule_standard_std_basic_string_view_char_800abdfcff, .count = 1, .arguments = (const FerruleType *const[]){
    &type6,
}};
static FerruleType type49 = {.kind = FERRULE_STANDARD, .name = "std::filesystem::path", .detail = (void *)&ferrule_standard_std_filesystem_path_eac0a85356};
static FerruleType type50 = {.kind = FERRULE_POINTER, .flags = FERRULE_CONST | FERRULE_REFERENCE, .name = "const std::filesystem::path &", .size = sizeof(void *), .target = &type49};
static FerruleType type51 = {.kind = FERRULE_STANDARD, .name = "std::chrono::duration", .detail = (void *)&ferrule_standard_std_chrono_duration_long_std_ratio_1_1000_6559e2c9e9};
static FerruleType type52 = {.kind = FERRULE_POINTER, .flags = FERRULE_REFERENCE, .name = "std::vector<int> &", .size = sizeof(void *), .target = &type2};
static FerruleType type53 = {.kind = FERRULE_FUNCTION, .name = "int (int)", .size = sizeof(void *), .detail = (void *)&ferrule_callback_std_function_int_864f0d705f};
static FerruleType type54 = {.kind = FERRULE_STANDARD, .name = "std::function<int (int)>", .detail = (void *)&ferrule_standard_std_function_int_864f0d705f, .count = 1, .arguments = (const FerruleType *const[]){
    &type53,
}};
static FerruleType type55 = {.kind = FERRULE_RECORD, .name = "entry", .detail = (void *)&ferrule_class_entry};
static FerruleType type56 = {.kind = FERRULE_RECORD, .name = "ledger", .detail = (void *)&ferrule_class_ledger};
static FerruleType type57 = {.kind = FERRULE_POINTER, .name = "ledger *", .size = sizeof(void *), .target = &type56};

FERRULE_HIDDEN FerruleClass ferrule_class_geo_Shape_cdf4739332 = {.qualname = "geo.Shape", .key = "geo::Shape", .doc = "Shape(*args, **kwargs)\n--\n\nShape()\n\nShape(const Shape &)", .flags = FERRULE_ABSTRACT, .layout = (const void *)&ferrule_layout_geo_Shape_cdf4739332, .copying = (const void *)&ferrule_copying_geo_Shape_cdf4739332, .constructors = &ferrule_constructors_geo_Shape_cdf4739332, .subclass = &ferrule_subclass_geo_Shape_cdf4739332};
static const FerruleField fields_of_ferrule_class_geo_Tagged_2f3c5e2fdb[1] = {
    {.name = "tag", .type = &type0, .offset = (const void *)&ferrule_offset_geo_Tagged_tag_5f1b719cbf},
};
FERRULE_HIDDEN FerruleClass ferrule_class_geo_Tagged_2f3c5e2fdb = {.qualname = "geo.Tagged", .key = "geo::Tagged", .doc = "Tagged(tag=...)\n--\n\n", .flags = FERRULE_AGGREGATE, .layout = (const void *)&ferrule_layout_geo_Tagged_2f3c5e2fdb, .copying = (const void *)&ferrule_copying_geo_Tagged_2f3c5e2fdb, .field_count = 1, .fields = fields_of_ferrule_class_geo_Tagged_2f3c5e2fdb};
static const FerruleField fields_of_ferrule_class_geo_Square_d5e43a4e53[1] = {
    {.name = "side", .type = &type1, .offset = (const void *)&ferrule_offset_geo_Square_side_70c1d8c823},
};
FERRULE_HIDDEN FerruleClass ferrule_class_geo_Square_d5e43a4e53 = {.qualname = "geo.Square", .key = "geo::Square", .doc = "Square(side=1.0)\n--\n\nSquare(double side)", .layout = (const void *)&ferrule_layout_geo_Square_d5e43a4e53, .copying = (const void *)&ferrule_copying_geo_Square_d5e43a4e53, .base_count = 2, .bases = (const FerruleBase[]){
    {&ferrule_class_geo_Tagged_2f3c5e2fdb, (const void *)&ferrule_casts_geo_Square_geo_Tagged_4ac16939c0},
    {&ferrule_class_geo_Shape_cdf4739332, (const void *)&ferrule_casts_geo_Square_geo_Shape_10de97cdeb},
}, .field_count = 1, .fields = fields_of_ferrule_class_geo_Square_d5e43a4e53, .constructors = &ferrule_constructors_geo_Square_d5e43a4e53};
static const FerruleField fields_of_ferrule_class_geo_Drawing_744fd44baa[1] = {
    {.name = "layers", .type = &type2, .offset = (const void *)&ferrule_offset_geo_Drawing_layers_240b2144de},
};
FERRULE_HIDDEN FerruleClass ferrule_class_geo_Drawing_744fd44baa = {.qualname = "geo.Drawing", .key = "geo::Drawing", .doc = "Drawing(layers=...)\n--\n\n", .flags = FERRULE_AGGREGATE | FERRULE_HOLDS_POINTERS, .layout = (const void *)&ferrule_layout_geo_Drawing_744fd44baa, .copying = (const void *)&ferrule_copying_geo_Drawing_744fd44baa, .field_count = 1, .fields = fields_of_ferrule_class_geo_Drawing_744fd44baa};
static const FerruleField fields_of_ferrule_class_geo_Point_7ffe10644d[2] = {
    {.name = "x", .type = &type0, .offset = (const void *)&ferrule_offset_geo_Point_x_c5476c743b},
    {.name = "y", .type = &type0, .offset = (const void *)&ferrule_offset_geo_Point_y_46f599cddf},
};
FERRULE_HIDDEN FerruleClass ferrule_class_geo_Point_7ffe10644d = {.qualname = "geo.Point", .key = "geo::Point", .doc = "Point(x=..., y=...)\n--\n\n", .flags = FERRULE_AGGREGATE, .layout = (const void *)&ferrule_layout_geo_Point_7ffe10644d, .copying = (const void *)&ferrule_copying_geo_Point_7ffe10644d, .field_count = 2, .fields = fields_of_ferrule_class_geo_Point_7ffe10644d};
static const FerruleField fields_of_ferrule_class_geo_Line_92b2a6e1fe[1] = {
    {.name = "ends", .type = &type4, .offset = (const void *)&ferrule_offset_geo_Line_ends_6d6302fa7d},
};
FERRULE_HIDDEN FerruleClass ferrule_class_geo_Line_92b2a6e1fe = {.qualname = "geo.Line", .key = "geo::Line", .doc = "Line(ends=...)\n--\n\n", .flags = FERRULE_AGGREGATE, .layout = (const void *)&ferrule_layout_geo_Line_92b2a6e1fe, .copying = (const void *)&ferrule_copying_geo_Line_92b2a6e1fe, .field_count = 1, .fields = fields_of_ferrule_class_geo_Line_92b2a6e1fe, .cursor = (const void *)&ferrule_cursor_geo_Line_geo_Point_7cdd8ce9bc, .element = &type5};
static const FerruleField fields_of_ferrule_class_geo_Metres_42da8ff6fc[1] = {
    {.name = "value", .type = &type1, .offset = (const void *)&ferrule_offset_geo_Metres_value_f71a93c150},
};
FERRULE_HIDDEN FerruleClass ferrule_class_geo_Metres_42da8ff6fc = {.qualname = "geo.Metres", .key = "geo::Metres", .doc = "Metres(value)\n--\n\nMetres(double value)", .layout = (const void *)&ferrule_layout_geo_Metres_42da8ff6fc, .copying = (const void *)&ferrule_copying_geo_Metres_42da8ff6fc, .field_count = 1, .fields = fields_of_ferrule_class_geo_Metres_42da8ff6fc, .constructors = &ferrule_constructors_geo_Metres_42da8ff6fc};
FERRULE_HIDDEN FerruleClass ferrule_class_entry = {.qualname = "entry", .key = "entry", .doc = "entry()\n--\n\n", .flags = FERRULE_IMPORTED};
FERRULE_HIDDEN FerruleClass ferrule_class_ledger = {.qualname = "ledger", .key = "struct ledger", .doc = "ledger()\n--\n\n", .flags = FERRULE_IMPORTED};
static const FerruleField fields_of_ferrule_class_geo_Box_int_b4f998f92c[1] = {
    {.name = "value", .type = &type0, .offset = (const void *)&ferrule_offset_geo_Box_int_value_4a8ae1cb1f},
};
FERRULE_HIDDEN FerruleClass ferrule_class_geo_Box_int_b4f998f92c = {.qualname = "geo.IntBox", .key = "geo::Box<int>", .doc = "IntBox(value=...)\n--\n\n", .flags = FERRULE_AGGREGATE, .layout = (const void *)&ferrule_layout_geo_Box_int_b4f998f92c, .copying = (const void *)&ferrule_copying_geo_Box_int_b4f998f92c, .field_count = 1, .fields = fields_of_ferrule_class_geo_Box_int_b4f998f92c};
FERRULE_HIDDEN FerruleClass ferrule_class_std_basic_ostream_char_72f31dd998 = {.qualname = "std.basic_ostream_char", .key = "std::basic_ostream<char>", .doc = "basic_ostream_char()\n--\n\n@brief  Template class basic_ostream.\n@ingroup io\n\n@tparam _CharT  Type of character stream.\n@tparam _Traits  Traits for character type, defaults to\n                 char_traits<_CharT>.\n\nThis is the base class for all output streams.  It provides text\nformatting of all builtin types, and communicates with any class\nderived from basic_streambuf to do the actual output.", .flags = FERRULE_HOLDS_POINTERS, .layout = (const void *)&ferrule_layout_std_basic_ostream_char_72f31dd998, .copying = (const void *)&ferrule_copying_std_basic_ostream_char_72f31dd998};
FERRULE_HIDDEN FerruleClass ferrule_class_struct_ledger_4d18398a55 = {.qualname = "struct_ledger", .key = "struct ledger", .doc = "struct_ledger()\n--\n\n", .flags = FERRULE_IMPORTED};
FERRULE_HIDDEN FerruleClass ferrule_class_struct_outcome_3b56440fec = {.qualname = "outcome", .key = "struct outcome", .doc = "outcome()\n--\n\n", .flags = FERRULE_IMPORTED};
FERRULE_HIDDEN FerruleEnum ferrule_enum_geo_Edge_b1566021b6 = {.qualname = "geo.Edge", .key = "geo::Edge", .scoped = 1, .is_signed = 1, .count = 2, .enumerators = (const FerruleEnumerator[]){
    {"top", 1ull},
    {"left", 2ull},
}};
FERRULE_HIDDEN FerruleEnum ferrule_enum_side = {.qualname = "side", .key = "side", .imported = 1, .is_signed = 1, .count = 2, .enumerators = (const FerruleEnumerator[]){
    {"DEBIT", 18446744073709551615ull},
    {"CREDIT", 1ull},
}};
static FerruleNamespace ferrule_namespace_geo = {.qualname = "geo"};
static FerruleNamespace ferrule_namespace_std = {.qualname = "std"};
static const FerruleVariable ferrule_variable_geo_shapes_alive_c7457ae93f = {.type = &type0, .address = ferrule_address_geo_shapes_alive_c7457ae93f};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_Shape_overrides_geo_Shape_area_7f0abff7f3 = {.name = "area", .prototype = "double (void)", .flags = FERRULE_MAY_THROW | FERRULE_PURE, .result = &type1, .result_length = FERRULE_NONE};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_Shape_overrides_geo_Shape_name_138785ceb7 = {.name = "name", .prototype = "std::string (void)", .flags = FERRULE_MAY_THROW, .result = &type7, .result_length = FERRULE_NONE};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_Shape_Shape_3f69913fc8 = {.name = "geo.Shape", .prototype = "Shape()", .invoke_direct = ferrule_call_geo_Shape_Shape_3fea52fa46, .flags = FERRULE_MAY_THROW, .result = &type8, .result_length = FERRULE_NONE};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_Shape_Shape_bee7a8f689 = {.name = "geo.Shape", .prototype = "Shape(const Shape &)", .invoke_direct = ferrule_call_geo_Shape_Shape_a02dc4d524, .flags = FERRULE_MAY_THROW, .count = 1, .required = 1, .result = &type8, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "arg1", .type = &type9, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_Shape_area_75d174fa39 = {.name = "geo.Shape.area", .prototype = "double area() const", .invoke = ferrule_call_geo_Shape_area_75d174fa39, .flags = FERRULE_MAY_THROW | FERRULE_PURE, .count = 1, .required = 1, .result = &type1, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "self", .type = &type9, .role = FERRULE_SELF, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_Shape_name_f69f96555c = {.name = "geo.Shape.name", .prototype = "std::string name() const", .invoke = ferrule_call_geo_Shape_name_f69f96555c, .invoke_direct = ferrule_call_geo_Shape_name_0fd7e24ced, .flags = FERRULE_MAY_THROW, .count = 1, .required = 1, .result = &type7, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "self", .type = &type9, .role = FERRULE_SELF, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_Square_Square_b34fe48188 = {.name = "geo.Square", .prototype = "Square(double side)", .invoke = ferrule_call_geo_Square_Square_b34fe48188, .flags = FERRULE_MAY_THROW, .count = 1, .result = &type10, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "side", .type = &type1, .length = FERRULE_NONE, .keeper = FERRULE_NONE, .default_literal = "1.0"},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_Square_area_3ab8f85e1f = {.name = "geo.Square.area", .prototype = "double area() const", .invoke = ferrule_call_geo_Square_area_3ab8f85e1f, .flags = FERRULE_MAY_THROW, .count = 1, .required = 1, .result = &type1, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "self", .type = &type11, .role = FERRULE_SELF, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_Square_unit_a55fd0f769 = {.name = "geo.Square.unit", .prototype = "Square unit()", .invoke = ferrule_call_geo_Square_unit_a55fd0f769, .flags = FERRULE_MAY_THROW, .result = &type10, .result_length = FERRULE_NONE};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_Drawing_add_6157c143f2 = {.name = "geo.Drawing.add", .prototype = "void add(std::shared_ptr<geo::Shape> shape)", .invoke = ferrule_call_geo_Drawing_add_6157c143f2, .flags = FERRULE_MAY_THROW, .count = 2, .required = 2, .result = &type12, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "self", .type = &type14, .role = FERRULE_SELF, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
    {.name = "shape", .type = &type15, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_Drawing_operator_cca9935e1b = {.name = "geo.Drawing.__getitem__", .prototype = "Shape &operator[](int index)", .invoke = ferrule_call_geo_Drawing_operator_cca9935e1b, .flags = FERRULE_MAY_THROW, .count = 2, .required = 2, .result = &type16, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "self", .type = &type14, .role = FERRULE_SELF, .flags = FERRULE_BORROWED, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
    {.name = "index", .type = &type0, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_Drawing_operator_c96286219a = {.name = "geo.Drawing.__setitem__", .prototype = "void operator[](int index, const Shape &value)", .invoke = ferrule_call_geo_Drawing_operator_c96286219a, .flags = FERRULE_MAY_THROW, .count = 3, .required = 3, .result = &type12, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "self", .type = &type14, .role = FERRULE_SELF, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
    {.name = "index", .type = &type0, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
    {.name = "value", .type = &type9, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_std_function_double_765ae7a226 = {.name = "callback", .prototype = "double (const Shape &)", .invoke = ferrule_call_std_function_double_765ae7a226, .flags = FERRULE_MAY_THROW, .count = 1, .required = 1, .result = &type1, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "arg1", .type = &type9, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_Drawing_measure_15fa33e632 = {.name = "geo.Drawing.measure", .prototype = "std::vector<double> measure(std::function<double (const geo::Shape &)> how) const", .invoke = ferrule_call_geo_Drawing_measure_15fa33e632, .flags = FERRULE_MAY_THROW, .count = 2, .required = 2, .result = &type17, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "self", .type = &type18, .role = FERRULE_SELF, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
    {.name = "how", .type = &type20, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_Point_operator_a4a36a41d0 = {.name = "geo.Point.__add__", .prototype = "Point operator+(const Point &other) const", .invoke = ferrule_call_geo_Point_operator_a4a36a41d0, .flags = FERRULE_MAY_THROW, .count = 2, .required = 2, .result = &type3, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "self", .type = &type21, .role = FERRULE_SELF, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
    {.name = "other", .type = &type21, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_Point_operator_9da0f622b6 = {.name = "geo.Point.__imul__", .prototype = "void operator*=(int by)", .invoke = ferrule_call_geo_Point_operator_9da0f622b6, .flags = FERRULE_MAY_THROW | FERRULE_RETURNS_SELF, .count = 2, .required = 2, .result = &type12, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "self", .type = &type5, .role = FERRULE_SELF, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
    {.name = "by", .type = &type0, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_Point_operator_5805da1970 = {.name = "geo.Point.__eq__", .prototype = "bool operator==(const Point &other) const", .invoke = ferrule_call_geo_Point_operator_5805da1970, .flags = FERRULE_MAY_THROW, .count = 2, .required = 2, .result = &type22, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "self", .type = &type21, .role = FERRULE_SELF, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
    {.name = "other", .type = &type21, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_Point_operator_9f132069b9 = {.name = "geo.Point.__ne__", .prototype = "bool operator==(const Point &other) const", .invoke = ferrule_call_geo_Point_operator_9f132069b9, .flags = FERRULE_MAY_THROW, .count = 2, .required = 2, .result = &type22, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "self", .type = &type21, .role = FERRULE_SELF, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
    {.name = "other", .type = &type21, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_Point_hash_74272797d2 = {.name = "geo.Point.__hash__", .prototype = "unsigned long hash(const Point &self)", .invoke = ferrule_call_geo_Point_hash_74272797d2, .flags = FERRULE_MAY_THROW, .count = 1, .required = 1, .result = &type23, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "self", .type = &type21, .role = FERRULE_SELF, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_Line_begin_c75f9cceac = {.name = "geo.Line.begin", .prototype = "Point *begin()", .invoke = ferrule_call_geo_Line_begin_c75f9cceac, .flags = FERRULE_MAY_THROW, .count = 1, .required = 1, .result = &type24, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "self", .type = &type26, .role = FERRULE_SELF, .flags = FERRULE_BORROWED, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_Line_end_2fb78fb184 = {.name = "geo.Line.end", .prototype = "Point *end()", .invoke = ferrule_call_geo_Line_end_2fb78fb184, .flags = FERRULE_MAY_THROW, .count = 1, .required = 1, .result = &type24, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "self", .type = &type26, .role = FERRULE_SELF, .flags = FERRULE_BORROWED, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_Metres_Metres_b62c85c9c1 = {.name = "geo.Metres", .prototype = "Metres(double value)", .invoke = ferrule_call_geo_Metres_Metres_b62c85c9c1, .flags = FERRULE_IMPLICIT | FERRULE_MAY_THROW, .count = 1, .required = 1, .result = &type27, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "value", .type = &type1, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_Box_int_twice_ad78729937 = {.name = "geo.IntBox.twice", .prototype = "int twice() const", .invoke = ferrule_call_geo_Box_int_twice_ad78729937, .flags = FERRULE_MAY_THROW, .count = 1, .required = 1, .result = &type0, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "self", .type = &type29, .role = FERRULE_SELF, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_operator_d02eb9f7b8 = {.name = "geo.Edge.__or__", .prototype = "Edge operator|(Edge a, Edge b)", .invoke = ferrule_call_geo_operator_d02eb9f7b8, .flags = FERRULE_MAY_THROW, .count = 2, .required = 2, .result = &type30, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "a", .type = &type30, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
    {.name = "b", .type = &type30, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_tag_of_38ea5e65e1 = {.name = "geo.tag_of", .prototype = "int tag_of(const Tagged &object)", .invoke = ferrule_call_geo_tag_of_38ea5e65e1, .flags = FERRULE_MAY_THROW, .count = 1, .required = 1, .result = &type0, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "object", .type = &type32, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_describe_528afdce6d = {.name = "geo.describe", .prototype = "std::string describe(const Shape &shape)", .invoke = ferrule_call_geo_describe_528afdce6d, .flags = FERRULE_MAY_THROW, .count = 1, .required = 1, .result = &type7, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "shape", .type = &type9, .flags = FERRULE_TRANSIENT, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_make_square_b4ea5ed118 = {.name = "geo.make_square", .prototype = "std::unique_ptr<geo::Shape> make_square(double side)", .invoke = ferrule_call_geo_make_square_b4ea5ed118, .flags = FERRULE_MAY_THROW, .count = 1, .required = 1, .result = &type33, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "side", .type = &type1, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_use_up_5773e9ebf1 = {.name = "geo.use_up", .prototype = "double use_up(std::unique_ptr<geo::Shape> shape)", .invoke = ferrule_call_geo_use_up_5773e9ebf1, .flags = FERRULE_MAY_THROW, .count = 1, .required = 1, .result = &type1, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "shape", .type = &type33, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_operator_3d72c9a82e = {.name = "geo.Point.__rmul__", .prototype = "Point operator*(int by, Point point)", .invoke = ferrule_call_geo_operator_3d72c9a82e, .flags = FERRULE_MAY_THROW, .count = 2, .required = 2, .result = &type3, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "by", .type = &type0, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
    {.name = "self", .type = &type21, .role = FERRULE_SELF, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_operator_06045599a3 = {.name = "geo.Point.__str__", .prototype = "::std::string operator<<(const Point &point)", .invoke = ferrule_call_geo_operator_06045599a3, .flags = FERRULE_MAY_THROW, .count = 1, .required = 1, .result = &type34, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "self", .type = &type21, .role = FERRULE_SELF, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_in_centimetres_66b2e120b3 = {.name = "geo.in_centimetres", .prototype = "double in_centimetres(Metres length)", .invoke = ferrule_call_geo_in_centimetres_66b2e120b3, .flags = FERRULE_MAY_THROW, .count = 1, .required = 1, .result = &type1, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "length", .type = &type27, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_kind_b8b48b069a = {.name = "geo.kind", .prototype = "const char *kind(int)", .invoke = ferrule_call_geo_kind_b8b48b069a, .flags = FERRULE_MAY_THROW, .count = 1, .required = 1, .result = &type35, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "arg1", .type = &type0, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_kind_c235866c90 = {.name = "geo.kind", .prototype = "const char *kind(double)", .invoke = ferrule_call_geo_kind_c235866c90, .flags = FERRULE_MAY_THROW, .count = 1, .required = 1, .result = &type35, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "arg1", .type = &type1, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_kind_a130872c42 = {.name = "geo.kind", .prototype = "const char *kind(const std::string &)", .invoke = ferrule_call_geo_kind_a130872c42, .flags = FERRULE_MAY_THROW, .count = 1, .required = 1, .result = &type35, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "arg1", .type = &type36, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_digits_f6320ef239 = {.name = "geo.digits", .prototype = "int digits(int a, int b, int c)", .invoke = ferrule_call_geo_digits_f6320ef239, .flags = FERRULE_MAY_THROW, .count = 3, .required = 1, .result = &type0, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "a", .type = &type0, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
    {.name = "b", .type = &type0, .length = FERRULE_NONE, .keeper = FERRULE_NONE, .default_literal = "2"},
    {.name = "c", .type = &type0, .length = FERRULE_NONE, .keeper = FERRULE_NONE, .default_literal = "3"},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_check_4b7eb37db7 = {.name = "geo.check", .prototype = "void check(int number)", .invoke = ferrule_call_geo_check_4b7eb37db7, .flags = FERRULE_MAY_THROW, .count = 1, .required = 1, .result = &type12, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "number", .type = &type0, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_same_index_dc707773bf = {.name = "geo.same_index", .prototype = "geo::Index same_index(const geo::Index &index)", .invoke = ferrule_call_geo_same_index_dc707773bf, .flags = FERRULE_MAY_THROW, .count = 1, .required = 1, .result = &type38, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "index", .type = &type39, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_same_choice_f489404c6a = {.name = "geo.same_choice", .prototype = "geo::Choice same_choice(geo::Choice choice)", .invoke = ferrule_call_geo_same_choice_f489404c6a, .flags = FERRULE_MAY_THROW, .count = 1, .required = 1, .result = &type41, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "choice", .type = &type41, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_same_parts_9d07d61160 = {.name = "geo.same_parts", .prototype = "geo::Parts same_parts(geo::Parts parts)", .invoke = ferrule_call_geo_same_parts_9d07d61160, .flags = FERRULE_MAY_THROW, .count = 1, .required = 1, .result = &type45, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "parts", .type = &type45, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_same_utf16_744a2f2b73 = {.name = "geo.same_utf16", .prototype = "std::u16string same_utf16(std::u16string text)", .invoke = ferrule_call_geo_same_utf16_744a2f2b73, .flags = FERRULE_MAY_THROW, .count = 1, .required = 1, .result = &type47, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "text", .type = &type47, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_tail_3359ce12c1 = {.name = "geo.tail", .prototype = "std::string_view tail(std::string_view text)", .invoke = ferrule_call_geo_tail_3359ce12c1, .flags = FERRULE_MAY_THROW, .count = 1, .required = 1, .result = &type48, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "text", .type = &type48, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_folder_dfb746871d = {.name = "geo.folder", .prototype = "std::filesystem::path folder(const std::filesystem::path &file)", .invoke = ferrule_call_geo_folder_dfb746871d, .flags = FERRULE_MAY_THROW, .count = 1, .required = 1, .result = &type49, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "file", .type = &type50, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_doubled_0e210bc9af = {.name = "geo.doubled", .prototype = "std::chrono::milliseconds doubled(std::chrono::milliseconds time)", .invoke = ferrule_call_geo_doubled_0e210bc9af, .flags = FERRULE_MAY_THROW, .count = 1, .required = 1, .result = &type51, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "time", .type = &type51, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_append_72ac7fdb9d = {.name = "geo.append", .prototype = "void append(std::vector<int> &numbers)", .invoke = ferrule_call_geo_append_72ac7fdb9d, .flags = FERRULE_MAY_THROW, .count = 1, .required = 1, .result = &type12, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "numbers", .type = &type52, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_std_function_int_864f0d705f = {.name = "callback", .prototype = "int (int)", .invoke = ferrule_call_std_function_int_864f0d705f, .flags = FERRULE_MAY_THROW, .count = 1, .required = 1, .result = &type0, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "arg1", .type = &type0, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_adder_9a54dcb900 = {.name = "geo.adder", .prototype = "std::function<int (int)> adder(int amount)", .invoke = ferrule_call_geo_adder_9a54dcb900, .flags = FERRULE_MAY_THROW, .count = 1, .required = 1, .result = &type54, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "amount", .type = &type0, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleSignature ferrule_signature_geo_bill_edac7f4598 = {.name = "geo.bill", .prototype = "entry bill(ledger *book, const Shape &shape)", .invoke = ferrule_call_geo_bill_edac7f4598, .flags = FERRULE_MAY_THROW, .count = 2, .required = 2, .result = &type55, .result_length = FERRULE_NONE, .parameters = (const FerruleParameter[]){
    {.name = "book", .type = &type57, .flags = FERRULE_NONNULL | FERRULE_PINNED, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
    {.name = "shape", .type = &type9, .flags = FERRULE_PINNED, .length = FERRULE_NONE, .keeper = FERRULE_NONE},
}};
FERRULE_HIDDEN FerruleCallbackType ferrule_callback_std_function_double_765ae7a226 = {.signature = &ferrule_signature_std_function_double_765ae7a226};
FERRULE_HIDDEN FerruleCallbackType ferrule_callback_std_function_int_864f0d705f = {.signature = &ferrule_signature_std_function_int_864f0d705f};
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_tag_of_1ebc550916 = {.name = "tag_of", .doc = "tag_of($module, /, object)\n--\n\nint tag_of(const Tagged &object)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_tag_of_38ea5e65e1,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_describe_56df200896 = {.name = "describe", .doc = "describe($module, /, shape)\n--\n\nstd::string describe(const Shape &shape)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_describe_528afdce6d,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_make_square_802820d8f2 = {.name = "make_square", .doc = "make_square($module, /, side)\n--\n\nstd::unique_ptr<geo::Shape> make_square(double side)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_make_square_b4ea5ed118,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_use_up_62ed43d386 = {.name = "use_up", .doc = "use_up($module, /, shape)\n--\n\ndouble use_up(std::unique_ptr<geo::Shape> shape)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_use_up_5773e9ebf1,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_in_centimetres_97ffe3a5c9 = {.name = "in_centimetres", .doc = "in_centimetres($module, /, length)\n--\n\ndouble in_centimetres(Metres length)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_in_centimetres_66b2e120b3,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_kind_0a71f4d191 = {.name = "kind", .doc = "kind($module, /, *args, **kwargs)\n--\n\nconst char *kind(int)\n\nconst char *kind(double)\n\nconst char *kind(const std::string &)", .count = 3, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_kind_b8b48b069a,
    &ferrule_signature_geo_kind_c235866c90,
    &ferrule_signature_geo_kind_a130872c42,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_digits_a763e3d5d9 = {.name = "digits", .doc = "digits($module, /, a, b=2, c=3)\n--\n\nint digits(int a, int b, int c)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_digits_f6320ef239,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_check_e3739400fc = {.name = "check", .doc = "check($module, /, number)\n--\n\nvoid check(int number)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_check_4b7eb37db7,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_same_index_04ee1a0ca6 = {.name = "same_index", .doc = "same_index($module, /, index)\n--\n\ngeo::Index same_index(const geo::Index &index)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_same_index_dc707773bf,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_same_choice_8bfc0ff8c9 = {.name = "same_choice", .doc = "same_choice($module, /, choice)\n--\n\ngeo::Choice same_choice(geo::Choice choice)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_same_choice_f489404c6a,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_same_parts_a05c4f8b60 = {.name = "same_parts", .doc = "same_parts($module, /, parts)\n--\n\ngeo::Parts same_parts(geo::Parts parts)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_same_parts_9d07d61160,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_same_utf16_20205f0350 = {.name = "same_utf16", .doc = "same_utf16($module, /, text)\n--\n\nstd::u16string same_utf16(std::u16string text)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_same_utf16_744a2f2b73,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_tail_43e0a498cf = {.name = "tail", .doc = "tail($module, /, text)\n--\n\nstd::string_view tail(std::string_view text)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_tail_3359ce12c1,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_folder_1a3f687936 = {.name = "folder", .doc = "folder($module, /, file)\n--\n\nstd::filesystem::path folder(const std::filesystem::path &file)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_folder_dfb746871d,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_doubled_022f440d6c = {.name = "doubled", .doc = "doubled($module, /, time)\n--\n\nstd::chrono::milliseconds doubled(std::chrono::milliseconds time)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_doubled_0e210bc9af,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_append_68747a03e3 = {.name = "append", .doc = "append($module, /, numbers)\n--\n\nvoid append(std::vector<int> &numbers)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_append_72ac7fdb9d,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_adder_fb847950f8 = {.name = "adder", .doc = "adder($module, /, amount)\n--\n\nstd::function<int (int)> adder(int amount)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_adder_9a54dcb900,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_bill_1c697bb645 = {.name = "bill", .doc = "bill($module, /, book, shape)\n--\n\nentry bill(ledger *book, const Shape &shape)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_bill_edac7f4598,
}};
FERRULE_METHOD_STUB(ferrule_function_geo_Shape_area_ad11473727)
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_Shape_area_ad11473727 = {.name = "area", .doc = "area($self, /)\n--\n\ndouble area() const", .stub = ferrule_function_geo_Shape_area_ad11473727_stub, .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_Shape_area_75d174fa39,
}};
FERRULE_METHOD_STUB(ferrule_function_geo_Shape_name_d528213bb7)
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_Shape_name_d528213bb7 = {.name = "name", .doc = "name($self, /)\n--\n\nstd::string name() const", .stub = ferrule_function_geo_Shape_name_d528213bb7_stub, .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_Shape_name_f69f96555c,
}};
FERRULE_METHOD_STUB(ferrule_function_geo_Square_area_d7a662a851)
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_Square_area_d7a662a851 = {.name = "area", .doc = "area($self, /)\n--\n\ndouble area() const", .stub = ferrule_function_geo_Square_area_d7a662a851_stub, .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_Square_area_3ab8f85e1f,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_Square_unit_c674e7ec83 = {.name = "unit", .doc = "unit($module, /)\n--\n\nSquare unit()", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_Square_unit_a55fd0f769,
}};
FERRULE_METHOD_STUB(ferrule_function_geo_Drawing_add_e2e58125e5)
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_Drawing_add_e2e58125e5 = {.name = "add", .doc = "add($self, /, shape)\n--\n\nvoid add(std::shared_ptr<geo::Shape> shape)", .stub = ferrule_function_geo_Drawing_add_e2e58125e5_stub, .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_Drawing_add_6157c143f2,
}};
FERRULE_METHOD_STUB(ferrule_function_geo_Drawing___getitem___69881a03fe)
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_Drawing___getitem___69881a03fe = {.name = "__getitem__", .doc = "__getitem__($self, /, index)\n--\n\nShape &operator[](int index)", .stub = ferrule_function_geo_Drawing___getitem___69881a03fe_stub, .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_Drawing_operator_cca9935e1b,
}};
FERRULE_METHOD_STUB(ferrule_function_geo_Drawing___setitem___c7869e3ba4)
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_Drawing___setitem___c7869e3ba4 = {.name = "__setitem__", .doc = "__setitem__($self, /, index, value)\n--\n\nvoid operator[](int index, const Shape &value)", .stub = ferrule_function_geo_Drawing___setitem___c7869e3ba4_stub, .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_Drawing_operator_c96286219a,
}};
FERRULE_METHOD_STUB(ferrule_function_geo_Drawing_measure_ab4fc66ddf)
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_Drawing_measure_ab4fc66ddf = {.name = "measure", .doc = "measure($self, /, how)\n--\n\nstd::vector<double> measure(std::function<double (const geo::Shape &)> how) const", .stub = ferrule_function_geo_Drawing_measure_ab4fc66ddf_stub, .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_Drawing_measure_15fa33e632,
}};
FERRULE_METHOD_STUB(ferrule_function_geo_Point___add___c7f58d9f9b)
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_Point___add___c7f58d9f9b = {.name = "__add__", .doc = "__add__($self, /, other)\n--\n\nPoint operator+(const Point &other) const", .flags = FERRULE_OPERATOR, .stub = ferrule_function_geo_Point___add___c7f58d9f9b_stub, .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_Point_operator_a4a36a41d0,
}};
FERRULE_METHOD_STUB(ferrule_function_geo_Point___imul___2edeaa0137)
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_Point___imul___2edeaa0137 = {.name = "__imul__", .doc = "__imul__($self, /, by)\n--\n\nvoid operator*=(int by)", .flags = FERRULE_OPERATOR, .stub = ferrule_function_geo_Point___imul___2edeaa0137_stub, .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_Point_operator_9da0f622b6,
}};
FERRULE_METHOD_STUB(ferrule_function_geo_Point___eq___3e89c83415)
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_Point___eq___3e89c83415 = {.name = "__eq__", .doc = "__eq__($self, /, other)\n--\n\nbool operator==(const Point &other) const", .flags = FERRULE_OPERATOR, .stub = ferrule_function_geo_Point___eq___3e89c83415_stub, .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_Point_operator_5805da1970,
}};
FERRULE_METHOD_STUB(ferrule_function_geo_Point___ne___cbfd80b99d)
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_Point___ne___cbfd80b99d = {.name = "__ne__", .doc = "__ne__($self, /, other)\n--\n\nbool operator==(const Point &other) const", .flags = FERRULE_OPERATOR, .stub = ferrule_function_geo_Point___ne___cbfd80b99d_stub, .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_Point_operator_9f132069b9,
}};
FERRULE_METHOD_STUB(ferrule_function_geo_Point___hash___71c8a9a817)
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_Point___hash___71c8a9a817 = {.name = "__hash__", .doc = "__hash__($self, /)\n--\n\nunsigned long hash(const Point &self)", .stub = ferrule_function_geo_Point___hash___71c8a9a817_stub, .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_Point_hash_74272797d2,
}};
FERRULE_METHOD_STUB(ferrule_function_geo_Point___rmul___e8b9fa5ada)
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_Point___rmul___e8b9fa5ada = {.name = "__rmul__", .doc = "__rmul__($self, /, by)\n--\n\nPoint operator*(int by, Point point)", .flags = FERRULE_OPERATOR, .stub = ferrule_function_geo_Point___rmul___e8b9fa5ada_stub, .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_operator_3d72c9a82e,
}};
FERRULE_METHOD_STUB(ferrule_function_geo_Point___str___f346edd0a3)
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_Point___str___f346edd0a3 = {.name = "__str__", .doc = "__str__($self, /)\n--\n\n::std::string operator<<(const Point &point)", .stub = ferrule_function_geo_Point___str___f346edd0a3_stub, .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_operator_06045599a3,
}};
FERRULE_METHOD_STUB(ferrule_function_geo_Line_begin_001ad2ee57)
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_Line_begin_001ad2ee57 = {.name = "begin", .doc = "begin($self, /)\n--\n\nPoint *begin()", .stub = ferrule_function_geo_Line_begin_001ad2ee57_stub, .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_Line_begin_c75f9cceac,
}};
FERRULE_METHOD_STUB(ferrule_function_geo_Line_end_d8b980acd7)
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_Line_end_d8b980acd7 = {.name = "end", .doc = "end($self, /)\n--\n\nPoint *end()", .stub = ferrule_function_geo_Line_end_d8b980acd7_stub, .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_Line_end_2fb78fb184,
}};
FERRULE_METHOD_STUB(ferrule_function_geo_IntBox_twice_0aa8d4c27f)
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_IntBox_twice_0aa8d4c27f = {.name = "twice", .doc = "twice($self, /)\n--\n\nint twice() const", .stub = ferrule_function_geo_IntBox_twice_0aa8d4c27f_stub, .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_Box_int_twice_ad78729937,
}};
FERRULE_HIDDEN FerruleFunction ferrule_function_geo_Edge___or___1123e6bcac = {.name = "__or__", .doc = "__or__($module, /, a, b)\n--\n\nEdge operator|(Edge a, Edge b)", .flags = FERRULE_OPERATOR, .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_operator_d02eb9f7b8,
}};
FERRULE_HIDDEN FerruleFunction ferrule_constructors_geo_Shape_cdf4739332 = {.name = "__init__", .doc = "__init__($module, /, *args, **kwargs)\n--\n\nShape()\n\nShape(const Shape &)", .count = 2, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_Shape_Shape_3f69913fc8,
    &ferrule_signature_geo_Shape_Shape_bee7a8f689,
}};
FERRULE_HIDDEN FerruleFunction ferrule_constructors_geo_Square_d5e43a4e53 = {.name = "__init__", .doc = "__init__($module, /, side=1.0)\n--\n\nSquare(double side)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_Square_Square_b34fe48188,
}};
FERRULE_HIDDEN FerruleFunction ferrule_constructors_geo_Metres_42da8ff6fc = {.name = "__init__", .doc = "__init__($module, /, value)\n--\n\nMetres(double value)", .count = 1, .overloads = (FerruleSignature *const[]){
    &ferrule_signature_geo_Metres_Metres_b62c85c9c1,
}};

static FerruleModule module = {.abi_version = FERRULE_ABI_VERSION, .name = "shapes", .doc = "Bindings for shapes, generated by Ferrule.", .guard = (FerruleGuard)ferrule_guard, .namespaces = (FerruleNamespace *const[]){
    &ferrule_namespace_geo,
    &ferrule_namespace_std,
    0,
}, .classes = (FerruleClass *const[]){
    &ferrule_class_geo_Shape_cdf4739332,
    &ferrule_class_geo_Tagged_2f3c5e2fdb,
    &ferrule_class_geo_Square_d5e43a4e53,
    &ferrule_class_geo_Drawing_744fd44baa,
    &ferrule_class_geo_Point_7ffe10644d,
    &ferrule_class_geo_Line_92b2a6e1fe,
    &ferrule_class_geo_Metres_42da8ff6fc,
    &ferrule_class_entry,
    &ferrule_class_ledger,
    &ferrule_class_geo_Box_int_b4f998f92c,
    &ferrule_class_std_basic_ostream_char_72f31dd998,
    &ferrule_class_struct_ledger_4d18398a55,
    &ferrule_class_struct_outcome_3b56440fec,
    0,
}, .enums = (FerruleEnum *const[]){
    &ferrule_enum_geo_Edge_b1566021b6,
    &ferrule_enum_side,
    0,
}, .signatures = (FerruleSignature *const[]){
    &ferrule_signature_geo_Shape_overrides_geo_Shape_area_7f0abff7f3,
    &ferrule_signature_geo_Shape_overrides_geo_Shape_name_138785ceb7,
    &ferrule_signature_geo_Shape_Shape_3f69913fc8,
    &ferrule_signature_geo_Shape_Shape_bee7a8f689,
    &ferrule_signature_geo_Shape_area_75d174fa39,
    &ferrule_signature_geo_Shape_name_f69f96555c,
    &ferrule_signature_geo_Square_Square_b34fe48188,
    &ferrule_signature_geo_Square_area_3ab8f85e1f,
    &ferrule_signature_geo_Square_unit_a55fd0f769,
    &ferrule_signature_geo_Drawing_add_6157c143f2,
    &ferrule_signature_geo_Drawing_operator_cca9935e1b,
    &ferrule_signature_geo_Drawing_operator_c96286219a,
    &ferrule_signature_std_function_double_765ae7a226,
    &ferrule_signature_geo_Drawing_measure_15fa33e632,
    &ferrule_signature_geo_Point_operator_a4a36a41d0,
    &ferrule_signature_geo_Point_operator_9da0f622b6,
    &ferrule_signature_geo_Point_operator_5805da1970,
    &ferrule_signature_geo_Point_operator_9f132069b9,
    &ferrule_signature_geo_Point_hash_74272797d2,
    &ferrule_signature_geo_Line_begin_c75f9cceac,
    &ferrule_signature_geo_Line_end_2fb78fb184,
    &ferrule_signature_geo_Metres_Metres_b62c85c9c1,
    &ferrule_signature_geo_Box_int_twice_ad78729937,
    &ferrule_signature_geo_operator_d02eb9f7b8,
    &ferrule_signature_geo_tag_of_38ea5e65e1,
    &ferrule_signature_geo_describe_528afdce6d,
    &ferrule_signature_geo_make_square_b4ea5ed118,
    &ferrule_signature_geo_use_up_5773e9ebf1,
    &ferrule_signature_geo_operator_3d72c9a82e,
    &ferrule_signature_geo_operator_06045599a3,
    &ferrule_signature_geo_in_centimetres_66b2e120b3,
    &ferrule_signature_geo_kind_b8b48b069a,
    &ferrule_signature_geo_kind_c235866c90,
    &ferrule_signature_geo_kind_a130872c42,
    &ferrule_signature_geo_digits_f6320ef239,
    &ferrule_signature_geo_check_4b7eb37db7,
    &ferrule_signature_geo_same_index_dc707773bf,
    &ferrule_signature_geo_same_choice_f489404c6a,
    &ferrule_signature_geo_same_parts_9d07d61160,
    &ferrule_signature_geo_same_utf16_744a2f2b73,
    &ferrule_signature_geo_tail_3359ce12c1,
    &ferrule_signature_geo_folder_dfb746871d,
    &ferrule_signature_geo_doubled_0e210bc9af,
    &ferrule_signature_geo_append_72ac7fdb9d,
    &ferrule_signature_std_function_int_864f0d705f,
    &ferrule_signature_geo_adder_9a54dcb900,
    &ferrule_signature_geo_bill_edac7f4598,
    0,
}, .parents = (const char *const[]){
    "ledger",
    0,
}, .attribute_count = 58, .attributes = (const FerruleAttribute[]){
    {0, "geo", FERRULE_IS_NAMESPACE, 0, &ferrule_namespace_geo},
    {0, "entry", FERRULE_IS_CLASS, 0, &ferrule_class_entry},
    {0, "ledger", FERRULE_IS_CLASS, 0, &ferrule_class_ledger},
    {0, "side", FERRULE_IS_ENUM, 0, &ferrule_enum_side},
    {0, "std", FERRULE_IS_NAMESPACE, 0, &ferrule_namespace_std},
    {0, "struct_ledger", FERRULE_IS_CLASS, 0, &ferrule_class_struct_ledger_4d18398a55},
    {0, "outcome", FERRULE_IS_CLASS, 0, &ferrule_class_struct_outcome_3b56440fec},
    {0, "DEBIT", FERRULE_IS_ENUMERATOR, 0, &ferrule_enum_side},
    {0, "CREDIT", FERRULE_IS_ENUMERATOR, 1, &ferrule_enum_side},
    {0, "IntBox", FERRULE_IS_CLASS, 0, &ferrule_class_geo_Box_int_b4f998f92c},
    {&ferrule_namespace_geo, "Shape", FERRULE_IS_CLASS, 0, &ferrule_class_geo_Shape_cdf4739332},
    {&ferrule_namespace_geo, "Tagged", FERRULE_IS_CLASS, 0, &ferrule_class_geo_Tagged_2f3c5e2fdb},
    {&ferrule_namespace_geo, "Square", FERRULE_IS_CLASS, 0, &ferrule_class_geo_Square_d5e43a4e53},
    {&ferrule_namespace_geo, "Drawing", FERRULE_IS_CLASS, 0, &ferrule_class_geo_Drawing_744fd44baa},
    {&ferrule_namespace_geo, "Point", FERRULE_IS_CLASS, 0, &ferrule_class_geo_Point_7ffe10644d},
    {&ferrule_namespace_geo, "Line", FERRULE_IS_CLASS, 0, &ferrule_class_geo_Line_92b2a6e1fe},
    {&ferrule_namespace_geo, "Metres", FERRULE_IS_CLASS, 0, &ferrule_class_geo_Metres_42da8ff6fc},
    {&ferrule_namespace_geo, "IntBox", FERRULE_IS_CLASS, 0, &ferrule_class_geo_Box_int_b4f998f92c},
    {&ferrule_namespace_geo, "Edge", FERRULE_IS_ENUM, 0, &ferrule_enum_geo_Edge_b1566021b6},
    {&ferrule_namespace_geo, "tag_of", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_tag_of_1ebc550916},
    {&ferrule_namespace_geo, "describe", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_describe_56df200896},
    {&ferrule_namespace_geo, "make_square", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_make_square_802820d8f2},
    {&ferrule_namespace_geo, "use_up", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_use_up_62ed43d386},
    {&ferrule_namespace_geo, "in_centimetres", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_in_centimetres_97ffe3a5c9},
    {&ferrule_namespace_geo, "kind", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_kind_0a71f4d191},
    {&ferrule_namespace_geo, "digits", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_digits_a763e3d5d9},
    {&ferrule_namespace_geo, "check", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_check_e3739400fc},
    {&ferrule_namespace_geo, "same_index", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_same_index_04ee1a0ca6},
    {&ferrule_namespace_geo, "same_choice", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_same_choice_8bfc0ff8c9},
    {&ferrule_namespace_geo, "same_parts", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_same_parts_a05c4f8b60},
    {&ferrule_namespace_geo, "same_utf16", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_same_utf16_20205f0350},
    {&ferrule_namespace_geo, "tail", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_tail_43e0a498cf},
    {&ferrule_namespace_geo, "folder", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_folder_1a3f687936},
    {&ferrule_namespace_geo, "doubled", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_doubled_022f440d6c},
    {&ferrule_namespace_geo, "append", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_append_68747a03e3},
    {&ferrule_namespace_geo, "adder", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_adder_fb847950f8},
    {&ferrule_namespace_geo, "bill", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_bill_1c697bb645},
    {&ferrule_namespace_geo, "shapes_alive", FERRULE_IS_VARIABLE, 0, &ferrule_variable_geo_shapes_alive_c7457ae93f},
    {&ferrule_namespace_std, "basic_ostream_char", FERRULE_IS_CLASS, 0, &ferrule_class_std_basic_ostream_char_72f31dd998},
    {&ferrule_class_geo_Shape_cdf4739332, "area", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_Shape_area_ad11473727},
    {&ferrule_class_geo_Shape_cdf4739332, "name", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_Shape_name_d528213bb7},
    {&ferrule_class_geo_Square_d5e43a4e53, "area", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_Square_area_d7a662a851},
    {&ferrule_class_geo_Square_d5e43a4e53, "unit", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_Square_unit_c674e7ec83},
    {&ferrule_class_geo_Drawing_744fd44baa, "add", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_Drawing_add_e2e58125e5},
    {&ferrule_class_geo_Drawing_744fd44baa, "__getitem__", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_Drawing___getitem___69881a03fe},
    {&ferrule_class_geo_Drawing_744fd44baa, "__setitem__", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_Drawing___setitem___c7869e3ba4},
    {&ferrule_class_geo_Drawing_744fd44baa, "measure", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_Drawing_measure_ab4fc66ddf},
    {&ferrule_class_geo_Point_7ffe10644d, "__add__", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_Point___add___c7f58d9f9b},
    {&ferrule_class_geo_Point_7ffe10644d, "__imul__", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_Point___imul___2edeaa0137},
    {&ferrule_class_geo_Point_7ffe10644d, "__eq__", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_Point___eq___3e89c83415},
    {&ferrule_class_geo_Point_7ffe10644d, "__ne__", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_Point___ne___cbfd80b99d},
    {&ferrule_class_geo_Point_7ffe10644d, "__hash__", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_Point___hash___71c8a9a817},
    {&ferrule_class_geo_Point_7ffe10644d, "__rmul__", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_Point___rmul___e8b9fa5ada},
    {&ferrule_class_geo_Point_7ffe10644d, "__str__", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_Point___str___f346edd0a3},
    {&ferrule_class_geo_Line_92b2a6e1fe, "begin", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_Line_begin_001ad2ee57},
    {&ferrule_class_geo_Line_92b2a6e1fe, "end", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_Line_end_d8b980acd7},
    {&ferrule_class_geo_Box_int_b4f998f92c, "twice", FERRULE_IS_FUNCTION, 0, &ferrule_function_geo_IntBox_twice_0aa8d4c27f},
    {&ferrule_enum_geo_Edge_b1566021b6, "__or__", FERRULE_IS_ENUM_METHOD, 0, &ferrule_function_geo_Edge___or___1123e6bcac},
}};
FERRULE_MODULE(shapes, module)
