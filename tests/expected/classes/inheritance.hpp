struct Base { virtual ~Base(); virtual int id() const = 0; int shared; void hidden(int); };
struct Left : virtual Base { Left(int); int id() const override; void hidden(); };
struct Right : virtual Base { using Base::hidden; void hidden(double); };
struct Both final : Left, Right { Both(); };
struct Heir : Left { using Left::Left; };
struct Secretive : private Left { using Left::id; };
Base *find(Base &from);
