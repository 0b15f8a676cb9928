#include <ferrule/module.hpp>
#include <ferrule/standard.hpp>
#include <sstream>
#include "shapes.hpp"
struct Tile : geo::Square { Tile() : Square(2) {} geo::Point corner{3, 4}; };

#include <ferrule/wrappers.h>

FERRULE_SHARED int ferrule_guard(FerruleInvoke invoke, FerruleValue *values, int count) {
    return ::ferrule::guard(invoke, values, count);
}

/* _code_:1 */
FERRULE_SHARED const FerruleLayout ferrule_layout_Tile = ::ferrule::layout<Tile>();

/* _code_:1 */
FERRULE_SHARED const FerruleCopying ferrule_copying_Tile = ::ferrule::copying<Tile>();

/* _code_:1 */
FERRULE_SHARED const FerruleSize ferrule_offset_Tile_corner_f0ed14db7e = __builtin_offsetof(Tile, corner);

/* _code_:1 */
FERRULE_SHARED const FerruleCasts ferrule_casts_Tile_geo_Square_d6a12b88e3 = ::ferrule::casts<Tile, geo::Square>();

/* _code_:1 */
FERRULE_INVOKE(ferrule_call_Tile_Tile_9f02cc023b) {
    ::new (ferrule_v[0].as_pointer) Tile();
}

FERRULE_SHARED const FerruleStandard ferrule_standard_std_string_022e03b274 = ::ferrule::standard<::std::string>();

/* shapes.hpp:67 */
FERRULE_INVOKE(ferrule_call_geo_operator_06045599a3) {
    ::new (ferrule_v[0].as_pointer) ::std::string([&] { ::std::ostringstream ferrule_text; (::geo::operator<< )(static_cast<::std::ostream &>(ferrule_text), *(const geo::Point *)ferrule_v[1].as_pointer); return ferrule_text.str(); }());
}
