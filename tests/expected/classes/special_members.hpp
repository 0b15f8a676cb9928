struct Aggregate { int a = 1; double b; };
struct MoveOnly { MoveOnly(); MoveOnly(MoveOnly &&); MoveOnly(const MoveOnly &) = delete; };
class Singleton { Singleton(); ~Singleton(); public: static Singleton &get(); };
MoveOnly pass(MoveOnly value, Aggregate copy);
void only_int(int);
void only_int(double) = delete;
