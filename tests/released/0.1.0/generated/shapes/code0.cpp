#include <ferrule/module.hpp>
#include <ferrule/hash.hpp>
#include <ferrule/standard.hpp>
#include <sstream>
#include "shapes.hpp"

#include <ferrule/wrappers.h>

FERRULE_SHARED int ferrule_guard(FerruleInvoke invoke, FerruleValue *values, int count) {
    return ::ferrule::guard(invoke, values, count);
}

/* shapes.hpp:26 */
FERRULE_SHARED const FerruleLayout ferrule_layout_geo_Shape_cdf4739332 = ::ferrule::layout<geo::Shape>();

/* shapes.hpp:26 */
FERRULE_SHARED const FerruleCopying ferrule_copying_geo_Shape_cdf4739332 = ::ferrule::copying<geo::Shape>();

FERRULE_SHARED const FerruleStandard ferrule_standard_std_basic_string_char_8df7db2d34 = ::ferrule::standard<std::basic_string<char>>();

/* shapes.hpp:26 */
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_Shape_overrides_geo_Shape_area_7f0abff7f3;
FERRULE_EXTERN FerruleSignature ferrule_signature_geo_Shape_overrides_geo_Shape_name_138785ceb7;
struct FERRULE_HIDDEN ferrule_Subclass_geo_Shape_cdf4739332 final : ::ferrule::Same<geo::Shape>, ::ferrule::Overrides {
    using ferrule_base = geo::Shape;
    template <class... Arguments>
    explicit ferrule_Subclass_geo_Shape_cdf4739332(Arguments &&...arguments)
        : ferrule_base(static_cast<Arguments &&>(arguments)...) {}
    double area(void) const override {
        return ::ferrule::override_pure<double>(*this, ferrule_signature_geo_Shape_overrides_geo_Shape_area_7f0abff7f3);
    }
    std::basic_string<char> name(void) const override {
        return ::ferrule::override_or<std::basic_string<char>>(*this, ferrule_signature_geo_Shape_overrides_geo_Shape_name_138785ceb7, [&]() -> decltype(auto) { return this->::ferrule::Same<geo::Shape>::name(); });
    }
};
FERRULE_SHARED const FerruleSubclass ferrule_subclass_geo_Shape_cdf4739332 = ::ferrule::subclass<ferrule_Subclass_geo_Shape_cdf4739332>();

/* shapes.hpp:33 */
FERRULE_SHARED const FerruleLayout ferrule_layout_geo_Tagged_2f3c5e2fdb = ::ferrule::layout<geo::Tagged>();

/* shapes.hpp:33 */
FERRULE_SHARED const FerruleCopying ferrule_copying_geo_Tagged_2f3c5e2fdb = ::ferrule::copying<geo::Tagged>();

/* shapes.hpp:33 */
FERRULE_SHARED const FerruleSize ferrule_offset_geo_Tagged_tag_5f1b719cbf = __builtin_offsetof(geo::Tagged, tag);

/* shapes.hpp:34 */
FERRULE_SHARED const FerruleLayout ferrule_layout_geo_Square_d5e43a4e53 = ::ferrule::layout<geo::Square>();

/* shapes.hpp:34 */
FERRULE_SHARED const FerruleCopying ferrule_copying_geo_Square_d5e43a4e53 = ::ferrule::copying<geo::Square>();

/* shapes.hpp:38 */
FERRULE_SHARED const FerruleSize ferrule_offset_geo_Square_side_70c1d8c823 = __builtin_offsetof(geo::Square, side);

/* shapes.hpp:34 */
FERRULE_SHARED const FerruleCasts ferrule_casts_geo_Square_geo_Tagged_4ac16939c0 = ::ferrule::casts<geo::Square, geo::Tagged>();

/* shapes.hpp:34 */
FERRULE_SHARED const FerruleCasts ferrule_casts_geo_Square_geo_Shape_10de97cdeb = ::ferrule::casts<geo::Square, geo::Shape>();

/* shapes.hpp:47 */
FERRULE_SHARED const FerruleLayout ferrule_layout_geo_Drawing_744fd44baa = ::ferrule::layout<geo::Drawing>();

/* shapes.hpp:47 */
FERRULE_SHARED const FerruleCopying ferrule_copying_geo_Drawing_744fd44baa = ::ferrule::copying<geo::Drawing>();

FERRULE_SHARED const FerruleStandard ferrule_standard_std_vector_int_8f660db4bd = ::ferrule::standard<std::vector<int>>();

/* shapes.hpp:57 */
FERRULE_SHARED const FerruleSize ferrule_offset_geo_Drawing_layers_240b2144de = __builtin_offsetof(geo::Drawing, layers);

/* shapes.hpp:60 */
FERRULE_SHARED const FerruleLayout ferrule_layout_geo_Point_7ffe10644d = ::ferrule::layout<geo::Point>();

/* shapes.hpp:60 */
FERRULE_SHARED const FerruleCopying ferrule_copying_geo_Point_7ffe10644d = ::ferrule::copying<geo::Point>();

/* shapes.hpp:61 */
FERRULE_SHARED const FerruleSize ferrule_offset_geo_Point_x_c5476c743b = __builtin_offsetof(geo::Point, x);

/* shapes.hpp:61 */
FERRULE_SHARED const FerruleSize ferrule_offset_geo_Point_y_46f599cddf = __builtin_offsetof(geo::Point, y);

/* shapes.hpp:70 */
FERRULE_SHARED const FerruleLayout ferrule_layout_geo_Line_92b2a6e1fe = ::ferrule::layout<geo::Line>();

/* shapes.hpp:70 */
FERRULE_SHARED const FerruleCopying ferrule_copying_geo_Line_92b2a6e1fe = ::ferrule::copying<geo::Line>();

/* shapes.hpp:71 */
FERRULE_SHARED const FerruleSize ferrule_offset_geo_Line_ends_6d6302fa7d = __builtin_offsetof(geo::Line, ends);

/* shapes.hpp:70 */
FERRULE_SHARED const FerruleCursor ferrule_cursor_geo_Line_geo_Point_7cdd8ce9bc = ::ferrule::cursor<geo::Line, geo::Point &>();

/* shapes.hpp:75 */
FERRULE_SHARED const FerruleLayout ferrule_layout_geo_Metres_42da8ff6fc = ::ferrule::layout<geo::Metres>();

/* shapes.hpp:75 */
FERRULE_SHARED const FerruleCopying ferrule_copying_geo_Metres_42da8ff6fc = ::ferrule::copying<geo::Metres>();

/* shapes.hpp:75 */
FERRULE_SHARED const FerruleSize ferrule_offset_geo_Metres_value_f71a93c150 = __builtin_offsetof(geo::Metres, value);

/* shapes.hpp:86 */
FERRULE_SHARED const FerruleLayout ferrule_layout_geo_Box_int_b4f998f92c = ::ferrule::layout<geo::Box<int>>();

/* shapes.hpp:86 */
FERRULE_SHARED const FerruleCopying ferrule_copying_geo_Box_int_b4f998f92c = ::ferrule::copying<geo::Box<int>>();

/* shapes.hpp:86 */
FERRULE_SHARED const FerruleSize ferrule_offset_geo_Box_int_value_4a8ae1cb1f = __builtin_offsetof(geo::Box<int>, value);

/* ostream:58 */
FERRULE_SHARED const FerruleLayout ferrule_layout_std_basic_ostream_char_72f31dd998 = ::ferrule::layout<std::basic_ostream<char>>();

/* ostream:58 */
FERRULE_SHARED const FerruleCopying ferrule_copying_std_basic_ostream_char_72f31dd998 = ::ferrule::copying<std::basic_ostream<char>>();

/* shapes.hpp:27 */
FERRULE_INVOKE(ferrule_call_geo_Shape_Shape_3fea52fa46) {
    ::new (ferrule_v[0].as_pointer) ferrule_Subclass_geo_Shape_cdf4739332();
}

/* shapes.hpp:28 */
FERRULE_INVOKE(ferrule_call_geo_Shape_Shape_a02dc4d524) {
    ::new (ferrule_v[0].as_pointer) ferrule_Subclass_geo_Shape_cdf4739332(*(const geo::Shape *)ferrule_v[1].as_pointer);
}

/* shapes.hpp:30 */
FERRULE_INVOKE(ferrule_call_geo_Shape_area_75d174fa39) {
    using ferrule_self [[maybe_unused]] = geo::Shape;
    ferrule_v[0].as_double = ((*(const geo::Shape *)ferrule_v[1].as_pointer).area)();
}

/* shapes.hpp:31 */
FERRULE_INVOKE(ferrule_call_geo_Shape_name_f69f96555c) {
    using ferrule_self [[maybe_unused]] = geo::Shape;
    ::new (ferrule_v[0].as_pointer) std::basic_string<char>(((*(const geo::Shape *)ferrule_v[1].as_pointer).name)());
}

/* shapes.hpp:31 */
FERRULE_INVOKE(ferrule_call_geo_Shape_name_0fd7e24ced) {
    using ferrule_self [[maybe_unused]] = geo::Shape;
    ::new (ferrule_v[0].as_pointer) std::basic_string<char>(((*(const geo::Shape *)ferrule_v[1].as_pointer).ferrule_self::name)());
}

/* shapes.hpp:35 */
FERRULE_INVOKE(ferrule_call_geo_Square_Square_b34fe48188) {
    if (ferrule_count == 0) { ::new (ferrule_v[0].as_pointer) geo::Square(); return; }
    ::new (ferrule_v[0].as_pointer) geo::Square((double)ferrule_v[1].as_double);
}

/* shapes.hpp:36 */
FERRULE_INVOKE(ferrule_call_geo_Square_area_3ab8f85e1f) {
    using ferrule_self [[maybe_unused]] = geo::Square;
    ferrule_v[0].as_double = ((*(const geo::Square *)ferrule_v[1].as_pointer).area)();
}

/* shapes.hpp:37 */
FERRULE_INVOKE(ferrule_call_geo_Square_unit_a55fd0f769) {
    using ferrule_self [[maybe_unused]] = geo::Square;
    ::new (ferrule_v[0].as_pointer) geo::Square((ferrule_self::unit)());
}

FERRULE_SHARED const FerruleStandard ferrule_standard_std_shared_ptr_geo_Shape_efefd0026a = ::ferrule::standard<std::shared_ptr<geo::Shape>>();

/* shapes.hpp:50 */
FERRULE_INVOKE(ferrule_call_geo_Drawing_add_6157c143f2) {
    (void)((*(geo::Drawing *)ferrule_v[1].as_pointer).add)(::ferrule::pass(*(std::shared_ptr<geo::Shape> *)ferrule_v[2].as_pointer));
}

/* shapes.hpp:51 */
FERRULE_INVOKE(ferrule_call_geo_Drawing_operator_cca9935e1b) {
    ferrule_v[0].as_pointer = ::ferrule::address(((*(geo::Drawing *)ferrule_v[1].as_pointer).operator[])((int)ferrule_v[2].as_int));
}

/* shapes.hpp:51 */
FERRULE_INVOKE(ferrule_call_geo_Drawing_operator_c96286219a) {
    (void)(((*(geo::Drawing *)ferrule_v[1].as_pointer).operator[])((int)ferrule_v[2].as_int) = *(const geo::Shape *)ferrule_v[3].as_pointer);
}

FERRULE_INVOKE(ferrule_call_std_function_double_765ae7a226) {
    ferrule_v[0].as_double = (*(std::function<double (const geo::Shape &)> *)ferrule_v[2].as_pointer)(*(const geo::Shape *)ferrule_v[1].as_pointer);
}

FERRULE_SHARED const FerruleStandard ferrule_standard_std_function_double_765ae7a226 = ::ferrule::standard<std::function<double (const geo::Shape &)>>();

FERRULE_SHARED const FerruleStandard ferrule_standard_std_vector_double_7ac397a9a1 = ::ferrule::standard<std::vector<double>>();

/* shapes.hpp:52 */
FERRULE_INVOKE(ferrule_call_geo_Drawing_measure_15fa33e632) {
    ::new (ferrule_v[0].as_pointer) std::vector<double>(((*(const geo::Drawing *)ferrule_v[1].as_pointer).measure)(static_cast<std::function<double (const geo::Shape &)> &&>(*(std::function<double (const geo::Shape &)> *)ferrule_v[2].as_pointer)));
}

/* shapes.hpp:62 */
FERRULE_INVOKE(ferrule_call_geo_Point_operator_a4a36a41d0) {
    ::new (ferrule_v[0].as_pointer) geo::Point(((*(const geo::Point *)ferrule_v[1].as_pointer).operator+)(*(const geo::Point *)ferrule_v[2].as_pointer));
}

/* shapes.hpp:63 */
FERRULE_INVOKE(ferrule_call_geo_Point_operator_9da0f622b6) {
    (void)((*(geo::Point *)ferrule_v[1].as_pointer).operator*=)((int)ferrule_v[2].as_int);
}

/* shapes.hpp:64 */
FERRULE_INVOKE(ferrule_call_geo_Point_operator_5805da1970) {
    ferrule_v[0].as_int = ((*(const geo::Point *)ferrule_v[1].as_pointer).operator==)(*(const geo::Point *)ferrule_v[2].as_pointer);
}

/* shapes.hpp:64 */
FERRULE_INVOKE(ferrule_call_geo_Point_operator_9f132069b9) {
    ferrule_v[0].as_int = !((*(const geo::Point *)ferrule_v[1].as_pointer) == (*(const geo::Point *)ferrule_v[2].as_pointer));
}

/* shapes.hpp:64 */
FERRULE_INVOKE(ferrule_call_geo_Point_hash_74272797d2) {
    ferrule_v[0].as_uint = ::ferrule::hash(*(const geo::Point *)ferrule_v[1].as_pointer);
}

/* shapes.hpp:72 */
FERRULE_INVOKE(ferrule_call_geo_Line_begin_c75f9cceac) {
    ferrule_v[0].as_pointer = (void *)((*(geo::Line *)ferrule_v[1].as_pointer).begin)();
}

/* shapes.hpp:73 */
FERRULE_INVOKE(ferrule_call_geo_Line_end_2fb78fb184) {
    ferrule_v[0].as_pointer = (void *)((*(geo::Line *)ferrule_v[1].as_pointer).end)();
}

/* shapes.hpp:75 */
FERRULE_INVOKE(ferrule_call_geo_Metres_Metres_b62c85c9c1) {
    ::new (ferrule_v[0].as_pointer) geo::Metres((double)ferrule_v[1].as_double);
}

/* shapes.hpp:86 */
FERRULE_INVOKE(ferrule_call_geo_Box_int_twice_ad78729937) {
    ferrule_v[0].as_int = ((*(const geo::Box<int> *)ferrule_v[1].as_pointer).twice)();
}

/* shapes.hpp:23 */
FERRULE_INVOKE(ferrule_call_geo_operator_d02eb9f7b8) {
    ferrule_v[0].as_int = (long long)(::geo::operator|)((geo::Edge)ferrule_v[1].as_int, (geo::Edge)ferrule_v[2].as_int);
}

/* shapes.hpp:40 */
FERRULE_INVOKE(ferrule_call_geo_tag_of_38ea5e65e1) {
    ferrule_v[0].as_int = (::geo::tag_of)(*(const geo::Tagged *)ferrule_v[1].as_pointer);
}

/* shapes.hpp:41 */
FERRULE_INVOKE(ferrule_call_geo_describe_528afdce6d) {
    ::new (ferrule_v[0].as_pointer) std::basic_string<char>((::geo::describe)(*(const geo::Shape *)ferrule_v[1].as_pointer));
}

FERRULE_SHARED const FerruleStandard ferrule_standard_std_unique_ptr_geo_Shape_f6c04afe73 = ::ferrule::standard<std::unique_ptr<geo::Shape>>();

/* shapes.hpp:44 */
FERRULE_INVOKE(ferrule_call_geo_make_square_b4ea5ed118) {
    ::new (ferrule_v[0].as_pointer) std::unique_ptr<geo::Shape>((::geo::make_square)((double)ferrule_v[1].as_double));
}

/* shapes.hpp:45 */
FERRULE_INVOKE(ferrule_call_geo_use_up_5773e9ebf1) {
    ferrule_v[0].as_double = (::geo::use_up)(static_cast<std::unique_ptr<geo::Shape> &&>(*(std::unique_ptr<geo::Shape> *)ferrule_v[1].as_pointer));
}

/* shapes.hpp:66 */
FERRULE_INVOKE(ferrule_call_geo_operator_3d72c9a82e) {
    ::new (ferrule_v[0].as_pointer) geo::Point((::geo::operator*)((int)ferrule_v[1].as_int, *(const geo::Point *)ferrule_v[2].as_pointer));
}

FERRULE_SHARED const FerruleStandard ferrule_standard_std_string_022e03b274 = ::ferrule::standard<::std::string>();

/* shapes.hpp:67 */
FERRULE_INVOKE(ferrule_call_geo_operator_06045599a3) {
    ::new (ferrule_v[0].as_pointer) ::std::string([&] { ::std::ostringstream ferrule_text; (::geo::operator<< )(static_cast<::std::ostream &>(ferrule_text), *(const geo::Point *)ferrule_v[1].as_pointer); return ferrule_text.str(); }());
}

/* shapes.hpp:76 */
FERRULE_INVOKE(ferrule_call_geo_in_centimetres_66b2e120b3) {
    ferrule_v[0].as_double = (::geo::in_centimetres)(::ferrule::pass(*(geo::Metres *)ferrule_v[1].as_pointer));
}

/* shapes.hpp:78 */
FERRULE_INVOKE(ferrule_call_geo_kind_b8b48b069a) {
    ferrule_v[0].as_pointer = (void *)(::geo::kind)((int)ferrule_v[1].as_int);
}

/* shapes.hpp:79 */
FERRULE_INVOKE(ferrule_call_geo_kind_c235866c90) {
    ferrule_v[0].as_pointer = (void *)(::geo::kind)((double)ferrule_v[1].as_double);
}

/* shapes.hpp:80 */
FERRULE_INVOKE(ferrule_call_geo_kind_a130872c42) {
    ferrule_v[0].as_pointer = (void *)(::geo::kind)(*(const std::basic_string<char> *)ferrule_v[1].as_pointer);
}

/* shapes.hpp:81 */
FERRULE_INVOKE(ferrule_call_geo_digits_f6320ef239) {
    if (ferrule_count == 1) { ferrule_v[0].as_int = (::geo::digits)((int)ferrule_v[1].as_int); return; }
    if (ferrule_count == 2) { ferrule_v[0].as_int = (::geo::digits)((int)ferrule_v[1].as_int, (int)ferrule_v[2].as_int); return; }
    ferrule_v[0].as_int = (::geo::digits)((int)ferrule_v[1].as_int, (int)ferrule_v[2].as_int, (int)ferrule_v[3].as_int);
}

/* shapes.hpp:82 */
FERRULE_INVOKE(ferrule_call_geo_check_4b7eb37db7) {
    (void)(::geo::check)((int)ferrule_v[1].as_int);
}

FERRULE_SHARED const FerruleStandard ferrule_standard_std_set_int_bf5c1d8611 = ::ferrule::standard<std::set<int>>();

FERRULE_SHARED const FerruleStandard ferrule_standard_std_map_std_basic_string_char_std_set_int_e0bd83cacc = ::ferrule::standard<std::map<std::basic_string<char>, std::set<int>>>();

/* shapes.hpp:91 */
FERRULE_INVOKE(ferrule_call_geo_same_index_dc707773bf) {
    ::new (ferrule_v[0].as_pointer) std::map<std::basic_string<char>, std::set<int>>((::geo::same_index)(*(const std::map<std::basic_string<char>, std::set<int>> *)ferrule_v[1].as_pointer));
}

FERRULE_SHARED const FerruleStandard ferrule_standard_std_monostate_4c6cd6be35 = ::ferrule::standard<std::monostate>();

FERRULE_SHARED const FerruleStandard ferrule_standard__variant_std_monostate_int_std_basic_string_char_ecfa5e82a5 = ::ferrule::standard<std::variant<std::monostate, int, std::basic_string<char>>>();

/* shapes.hpp:92 */
FERRULE_INVOKE(ferrule_call_geo_same_choice_f489404c6a) {
    ::new (ferrule_v[0].as_pointer) std::variant<std::monostate, int, std::basic_string<char>>((::geo::same_choice)(static_cast<std::variant<std::monostate, int, std::basic_string<char>> &&>(*(std::variant<std::monostate, int, std::basic_string<char>> *)ferrule_v[1].as_pointer)));
}

FERRULE_SHARED const FerruleStandard ferrule_standard_std_optional_int_e12328c014 = ::ferrule::standard<std::optional<int>>();

FERRULE_SHARED const FerruleStandard ferrule_standard_std_array_double_2_81b6fb1bdb = ::ferrule::standard<std::array<double, 2>>();

FERRULE_SHARED const FerruleStandard ferrule_standard_std_complex_double_571a6cdcc0 = ::ferrule::standard<std::complex<double>>();

FERRULE_SHARED const FerruleStandard ferrule_standard_tional_int_std_array_double_2_std_complex_double_981d123ab7 = ::ferrule::standard<std::tuple<std::optional<int>, std::array<double, 2>, std::complex<double>>>();

/* shapes.hpp:93 */
FERRULE_INVOKE(ferrule_call_geo_same_parts_9d07d61160) {
    ::new (ferrule_v[0].as_pointer) std::tuple<std::optional<int>, std::array<double, 2>, std::complex<double>>((::geo::same_parts)(static_cast<std::tuple<std::optional<int>, std::array<double, 2>, std::complex<double>> &&>(*(std::tuple<std::optional<int>, std::array<double, 2>, std::complex<double>> *)ferrule_v[1].as_pointer)));
}

FERRULE_SHARED const FerruleStandard ferrule_standard_std_basic_string_char16_t_f4203c07f5 = ::ferrule::standard<std::basic_string<char16_t>>();

/* shapes.hpp:94 */
FERRULE_INVOKE(ferrule_call_geo_same_utf16_744a2f2b73) {
    ::new (ferrule_v[0].as_pointer) std::basic_string<char16_t>((::geo::same_utf16)(static_cast<std::basic_string<char16_t> &&>(*(std::basic_string<char16_t> *)ferrule_v[1].as_pointer)));
}

FERRULE_SHARED const FerruleStandard ferrule_standard_std_basic_string_view_char_800abdfcff = ::ferrule::standard<std::basic_string_view<char>>();

/* shapes.hpp:95 */
FERRULE_INVOKE(ferrule_call_geo_tail_3359ce12c1) {
    ::new (ferrule_v[0].as_pointer) std::basic_string_view<char>((::geo::tail)(static_cast<std::basic_string_view<char> &&>(*(std::basic_string_view<char> *)ferrule_v[1].as_pointer)));
}

FERRULE_SHARED const FerruleStandard ferrule_standard_std_filesystem_path_eac0a85356 = ::ferrule::standard<std::filesystem::path>();

/* shapes.hpp:96 */
FERRULE_INVOKE(ferrule_call_geo_folder_dfb746871d) {
    ::new (ferrule_v[0].as_pointer) std::filesystem::path((::geo::folder)(*(const std::filesystem::path *)ferrule_v[1].as_pointer));
}

FERRULE_SHARED const FerruleStandard ferrule_standard_std_chrono_duration_long_std_ratio_1_1000_6559e2c9e9 = ::ferrule::standard<std::chrono::duration<long, std::ratio<1, 1000>>>();

/* shapes.hpp:97 */
FERRULE_INVOKE(ferrule_call_geo_doubled_0e210bc9af) {
    ::new (ferrule_v[0].as_pointer) std::chrono::duration<long, std::ratio<1, 1000>>((::geo::doubled)(static_cast<std::chrono::duration<long, std::ratio<1, 1000>> &&>(*(std::chrono::duration<long, std::ratio<1, 1000>> *)ferrule_v[1].as_pointer)));
}

/* shapes.hpp:98 */
FERRULE_INVOKE(ferrule_call_geo_append_72ac7fdb9d) {
    (void)(::geo::append)(*(std::vector<int> *)ferrule_v[1].as_pointer);
}

FERRULE_INVOKE(ferrule_call_std_function_int_864f0d705f) {
    ferrule_v[0].as_int = (*(std::function<int (int)> *)ferrule_v[2].as_pointer)((int)ferrule_v[1].as_int);
}

FERRULE_SHARED const FerruleStandard ferrule_standard_std_function_int_864f0d705f = ::ferrule::standard<std::function<int (int)>>();

/* shapes.hpp:99 */
FERRULE_INVOKE(ferrule_call_geo_adder_9a54dcb900) {
    ::new (ferrule_v[0].as_pointer) std::function<int (int)>((::geo::adder)((int)ferrule_v[1].as_int));
}

/* shapes.hpp:101 */
FERRULE_INVOKE(ferrule_call_geo_bill_edac7f4598) {
    ::new (ferrule_v[0].as_pointer) entry((::geo::bill)((ledger *)ferrule_v[1].as_pointer, *(const geo::Shape *)ferrule_v[2].as_pointer));
}

/* shapes.hpp:24 */
FERRULE_SHARED void *ferrule_address_geo_shapes_alive_c7457ae93f(void) {
    return FERRULE_ADDRESS(::geo::shapes_alive);
}
