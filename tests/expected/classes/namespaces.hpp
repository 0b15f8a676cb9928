namespace geo {
inline namespace v2 { int version(); }
namespace detail { constexpr double pi = 3.14; extern int calls; }
enum class Unit : unsigned char { metre, foot };
enum Plain { first, second };
struct Box { struct Side { int length; }; enum Kind { open, shut }; using Size = Side; };
using Crate = Box;
Unit convert(Plain from, Box::Kind kind);
}
namespace g = geo;
using geo::convert;
extern "C" int from_c(int value);
